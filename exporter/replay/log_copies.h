#pragma once

#include <string>
#include <vector>

#include "exporter/replay/log_probe.h"

namespace jvmpulse {

// A file whose whole text is that of `original`, or its beginning, as when a log has grown since its backup.
struct LogCopy {
  std::string path;
  std::string original;
};

// Takes the copies out of `files`. Of equal files the first stays.
std::vector<LogCopy> remove_copies(std::vector<LogProbe>& files);

}  // namespace jvmpulse
