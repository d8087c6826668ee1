#include "sources/jvm/crash/failure_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "sources/jvm/launch/jvm_options.h"

namespace jvmpulse {
namespace {

std::string with_pid(std::string path, int pid) {
  const std::size_t place = path.find("%p");
  return place == std::string::npos ? path : path.replace(place, 2, std::to_string(pid));
}

std::string heap_dump_path(const Process& process, const Directory& root,
                           const std::vector<std::string>& options) {
  const std::string name = fmt::format("java_pid{}.hprof", process.own_pid);
  const std::string_view given = last_value_of(options, "-XX:HeapDumpPath=");
  if (given.empty()) return absolute_path(process, name);
  const std::string path = absolute_path(process, with_pid(std::string(given), process.own_pid));
  const auto status = root.status(path);
  return status && S_ISDIR(status->st_mode) ? path + '/' + name : path;
}

}  // namespace

FailureFiles::FailureFiles(const Process& process, const std::vector<std::string>& options) {
  const auto root = process.open_root();
  if (!root) return;
  std::map<std::string, std::shared_ptr<const Directory>> folders;
  const auto place_of = [&](const std::string& path) {
    const std::size_t name_start = path.rfind('/') + 1;
    const auto [held, is_new] = folders.try_emplace(path.substr(0, name_start));
    if (auto folder = is_new ? root->subdirectory(held->first) : Problem{})
      held->second = std::make_shared<const Directory>(std::move(*folder));
    return Place{held->second, path.substr(name_start), path};
  };

  // The JVM takes the first of these that it can write.
  const std::string name = fmt::format("hs_err_pid{}.log", process.own_pid);
  const std::string given = with_pid(std::string(last_value_of(options, "-XX:ErrorFile=")), process.own_pid);
  for (const std::string& path : {given, name, "/tmp/" + name}) {
    if (!path.empty()) crash_reports_.push_back(place_of(absolute_path(process, path)));
  }
  if (is_switched_on(options, "HeapDumpOnOutOfMemoryError", false))
    heap_dump_ = place_of(heap_dump_path(process, *root, options));
}

bool FailureFiles::was_written(const Place& place, FileTime since) {
  const auto status = place.folder ? place.folder->status(place.name) : Problem{};
  return status && modified_at(*status) >= since;
}

void FailureFiles::add_evidence(FileTime since, ExitEvidence& evidence) const {
  evidence.dumped_heap = heap_dump_ && was_written(*heap_dump_, since);
  for (const Place& place : crash_reports_) {
    const auto file = was_written(place, since) ? place.folder->open_file(place.name) : Problem{};
    if (!file) continue;
    std::string header(std::size_t{16} << 10, '\0');
    // On a full disk it stays empty, but its being there says enough.
    evidence.crash =
        parse_crash_report(file->read_at(0, header).optional().value_or("")).value_or(CrashReport());
    evidence.crash_path = printable(place.path);
    return;
  }
}

}  // namespace jvmpulse
