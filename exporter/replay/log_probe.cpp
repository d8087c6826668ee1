#include "exporter/replay/log_probe.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <tuple>

#include "exporter/replay/log_input.h"
#include "sources/jvm/gclog/gc_log_reader.h"

namespace jvmpulse {
namespace {

// A file that was cut from a longer one can begin inside a line, so its first pause may lack its stamps.
constexpr std::size_t kPausesToProbe = 2;
constexpr std::uint64_t kBytesToProbe = std::uint64_t{16} << 20;
constexpr std::uint64_t kEndingBytesToProbe = 65536;
constexpr std::size_t kOpeningBytes = 64;

GcLogBatch read_beginning(LogInput& input, std::string& opening) {
  std::array<char, 16384> buffer{};
  GcLogReader reader;
  for (std::uint64_t total = 0; total < kBytesToProbe && reader.pauses_waiting() < kPausesToProbe;) {
    const Result<std::string_view> bytes = input.read(buffer);
    if (!bytes || bytes->empty()) break;
    if (total == 0) opening = bytes->substr(0, kOpeningBytes);
    reader.feed(*bytes);
    total += bytes->size();
  }
  reader.finish();
  return reader.take();
}

std::optional<Seconds> time_of_last_pause(const LogProbe& probe) {
  std::string ending(std::min(probe.size, kEndingBytesToProbe), '\0');
  const auto length = static_cast<std::streamsize>(ending.size());
  std::ifstream(probe.path, std::ios::binary).seekg(-length, std::ios::end).read(ending.data(), length);
  GcLogReader reader;
  reader.feed(ending);
  reader.finish();
  const GcLogBatch batch = reader.take();
  return batch.pauses.empty() ? std::nullopt : batch.pauses.back().end_time;
}

}  // namespace

LogProbe probe_log(const std::string& path) {
  LogProbe probe{.path = path};
  std::error_code ignored;  // Reading the file in earnest reports what is wrong with it.
  if (path == kStandardInputPath || !std::filesystem::is_regular_file(path, ignored)) return probe;
  Result<LogInput> input = LogInput::open(path);
  if (!input) return probe;
  probe.size = std::filesystem::file_size(path, ignored);
  probe.modified = std::filesystem::last_write_time(path, ignored);

  const GcLogBatch beginning = read_beginning(*input, probe.opening);
  probe.format = beginning.info.format;
  probe.starts_jvm = beginning.pauses.empty()
                         ? beginning.info.max_heap_bytes && probe.format == GcLogFormat::kUnified
                         : beginning.pauses.front().first_since_start;
  for (const GcPause& pause : beginning.pauses) {
    if (pause.follows_restart) break;
    if (!probe.uptime) probe.uptime = pause.end_uptime;
    if (!probe.time) probe.time = pause.end_time;
  }
  // OpenJ9's stamps have no zone, and so run backwards for an hour each autumn.
  if (probe.time && probe.format != GcLogFormat::kOpenJ9Xml) probe.last_time = time_of_last_pause(probe);
  return probe;
}

bool begin_alike(const LogProbe& one, const LogProbe& other) {
  return one.format != GcLogFormat::kUnknown &&
         std::tie(one.opening, one.uptime, one.time) == std::tie(other.opening, other.uptime, other.time);
}

}  // namespace jvmpulse
