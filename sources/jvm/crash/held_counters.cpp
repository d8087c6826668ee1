#include "sources/jvm/crash/held_counters.h"

#include <algorithm>

#include "sources/jvm/hsperfdata/perf_file.h"
#include "sources/jvm/hsperfdata/perf_index.h"

namespace jvmpulse {
namespace {

Result<LastCounters> last_counters_in(const Result<File>& file) {
  const auto bytes = file ? file->read_all(PerfHeader::kMaxFileSize) : file.problem();
  return bytes ? parse_last_counters(*bytes) : bytes.problem();
}

}  // namespace

void HeldCounters::note_alive(const Process& process) {
  if (started_at_ || !search_.due(process.host->now())) return;
  if (!file_) open(process);
  if (const auto counters = last_counters_in(file_)) started_at_ = counters->started_at;
}

void HeldCounters::open(const Process& process) {
  file_ = open_perf_file(process);
  const auto root = file_ ? process.open_root() : file_.problem();
  if (!root) return;
  const std::string path = file_->path().substr(root->path_of(".").size());
  folder_ = root->subdirectory(path.substr(0, path.rfind('/')));
}

void HeldCounters::add_evidence(FileTime since, ExitEvidence& evidence) const {
  auto counters = last_counters_in(file_);
  // The next JVM with the same pid may have taken the file over.
  if (!counters || (started_at_ && counters->started_at != started_at_)) return;
  evidence.counters = std::move(*counters);
  evidence.perf_file = fate(since);
}

PerfFileFate HeldCounters::fate(FileTime since) const {
  const auto file = file_->status();
  if (!file) return PerfFileFate::kUnknown;
  if (file->st_nlink > 0) return PerfFileFate::kLeftBehind;
  // A JVM leaves the folder. Whoever clears away a container's files does not.
  const auto folder = folder_ ? folder_->status(".") : folder_.problem();
  const bool by_itself =
      folder && folder->st_nlink > 0 && changed_at(*file) >= since && !was_a_jvm_starting(changed_at(*file));
  return by_itself ? PerfFileFate::kRemoved : PerfFileFate::kUnknown;
}

// Each JVM begins by removing the files that dead ones have left.
bool HeldCounters::was_a_jvm_starting(FileTime at) const {
  constexpr std::chrono::seconds kLongestStart(2);
  const auto names = folder_->list();
  return !names || std::any_of(names->begin(), names->end(), [&](const std::string& name) {
    const auto status = folder_->status(name);
    if (!status || changed_at(*status) < at - kStartTimeError) return false;
    const auto counters = last_counters_in(folder_->open_file(name));
    if (!counters || !counters->started_at) return true;
    const Seconds age = at.time_since_epoch() - *counters->started_at;
    return age > -kStartTimeError && age < kLongestStart;
  });
}

}  // namespace jvmpulse
