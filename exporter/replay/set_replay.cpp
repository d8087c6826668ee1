#include "exporter/replay/set_replay.h"

#include <algorithm>
#include <utility>

#include "collectors/sources/text.h"
#include "collectors/table.h"
#include "exporter/replay/log_input.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kReplayReadBytes = std::size_t{96} * 1024;
// A tick writes every series, which costs as much as parsing many pauses; these bound what waits for one.
constexpr std::size_t kPausesPerTick = 512;
constexpr std::uint64_t kBytesPerTick = std::uint64_t{4} << 20;

// A collector without sources works from the samples of the others.
std::vector<Plugin> log_plugins() {
  std::vector<Plugin> plugins = all_plugins();
  std::erase_if(plugins, [](const Plugin& plugin) {
    const bool reads_log =
        std::find(plugin.sources.begin(), plugin.sources.end(), Source::kGcLog) != plugin.sources.end();
    return plugin.scope != Scope::kTarget || !plugin.enabled_by_default ||
           !(reads_log || plugin.sources.empty());
  });
  return plugins;
}

std::string_view why_no_log(std::string_view first_bytes) {
  if (first_bytes.empty()) return "the file is empty";
  if (first_bytes.starts_with("\xFF\xFE") || first_bytes.starts_with("\xFE\xFF")) {
    return "it is UTF-16 text; convert it with: iconv -f UTF-16 -t UTF-8";
  }
  return "no line is in HotSpot's -Xlog or -Xloggc format, or OpenJ9's verbose GC or -Xtgc format, plain or "
         "gzip";
}

}  // namespace

SetReplay::SetReplay(const LogSet& set, ReplayOutput& output, Progress& progress, std::ostream& errors)
    : set_(set), output_(output), progress_(progress), errors_(errors) {
  collectors_.select(log_plugins());
}

bool SetReplay::run() {
  bool read_all = true;
  for (const LogProbe& file : set_.files) {
    if (file.starts_jvm && file.uptime) reader_.finish();  // The JVM before may have been killed in mid-line.
    read_all &= read_file(file);
  }
  reader_.finish();
  if (reader_.info().format == GcLogFormat::kUnknown) {
    if (read_all)
      complain(set_.files.front().path + ": not a GC log: " + std::string(why_no_log(first_bytes_)));
    return false;
  }
  progress_.clear();
  output_.end_log({.name = set_.name, .collected = tick()}, reader_.info());
  return read_all;
}

bool SetReplay::read_file(const LogProbe& file) {
  Result<LogInput> input = LogInput::open(file.path);
  if (!input) {
    complain(input.problem().detail);
    return false;
  }
  std::vector<char> buffer(kReplayReadBytes);
  for (std::uint64_t position = 0;;) {
    const Result<std::string_view> bytes = input->read(buffer);
    if (!bytes) {
      complain(bytes.problem().detail);
      reader_.finish();
      return false;
    }
    if (bytes->empty()) break;
    if (first_bytes_.empty()) first_bytes_ = bytes->substr(0, 2);
    reader_.feed(*bytes);
    bytes_since_tick_ += bytes->size();
    if (reader_.pauses_waiting() >= kPausesPerTick || bytes_since_tick_ >= kBytesPerTick) tick();
    const std::uint64_t next = file.size > 0 ? input->position() : position + bytes->size();
    progress_.advance(next - std::exchange(position, next));
  }
  if (input->was_cut_off()) {
    complain(file.path + ": warning: the gzip data is cut off; using what came before");
    reader_.finish();
  }
  return true;
}

Collected SetReplay::tick() {
  bytes_since_tick_ = 0;
  const Facts facts{.gc_log = reader_.take()};
  Collected collected = collectors_.collect(facts, settings_);
  output_.tick(set_.name, *facts.gc_log, collected.report);
  return collected;
}

void SetReplay::complain(const std::string& message) {
  progress_.clear();
  errors_ << "jvmpulse: " << printable(message) << '\n';
}

}  // namespace jvmpulse
