#pragma once

#include <string>
#include <vector>

#include "exporter/replay/summary/run_summary.h"

namespace jvmpulse {

// Of each name that is a path, the part in which it differs from the other paths.
std::vector<std::string> differing_parts(const std::vector<std::string>& names);

// The main figures of several logs in one table.
class Comparison {
 public:
  void add(const RunSummary& run);

  bool has_several() const { return rows_.size() > 1; }
  Table table() const;

 private:
  std::vector<std::string> names_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace jvmpulse
