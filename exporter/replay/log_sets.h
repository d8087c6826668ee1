#pragma once

#include <string>
#include <vector>

#include "exporter/replay/log_copies.h"

namespace jvmpulse {

// The files of one rotated log, oldest first. They are replayed as one stream, for one target.
struct LogSet {
  std::string name;  // unique among the sets
  std::vector<LogProbe> files;
  std::vector<LogCopy> copies;  // left out of `files`
};

// Files of one folder and format are a set if their names differ only in what rotation and gzip add, or else
// if their stamps show the same JVM; but not if they were written at the same time. Sets keep the order in
// which they were named; a file named twice counts once.
std::vector<LogSet> group_into_sets(std::vector<LogProbe> files);

}  // namespace jvmpulse
