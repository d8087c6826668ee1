#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "sources/jvm/gclog/gc_log_batch.h"

namespace jvmpulse {

// What a file's two ends tell of its place among others. Nothing is known of a pipe, which can be read only
// once.
struct LogProbe {
  std::string path;
  std::uint64_t size = 0;
  std::filesystem::file_time_type modified{};
  std::string opening;  // the first few bytes of its text
  GcLogFormat format = GcLogFormat::kUnknown;
  bool starts_jvm = false;
  std::optional<Seconds> uptime;  // of its first pause
  std::optional<Seconds> time;
  std::optional<Seconds> last_time;  // of its last pause; unknown for a gzip file
};

LogProbe probe_log(const std::string& path);

// Whether one may be a copy of the other.
bool begin_alike(const LogProbe& one, const LogProbe& other);

}  // namespace jvmpulse
