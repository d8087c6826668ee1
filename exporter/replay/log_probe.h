#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "collectors/sources/gclog/gc_log_batch.h"

namespace jvmpulse {

// What a file's beginning tells of its place among others. Nothing is known of a pipe, which can be read only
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
};

LogProbe probe_log(const std::string& path);

}  // namespace jvmpulse
