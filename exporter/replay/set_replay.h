#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "collectors/collector_set.h"
#include "collectors/sources/gclog/gc_log_reader.h"
#include "exporter/replay/log_sets.h"
#include "exporter/replay/progress.h"
#include "exporter/replay/replay_output.h"

namespace jvmpulse {

// Runs one set of files through a reader and the collectors that a live target with only a log would have.
class SetReplay {
 public:
  SetReplay(const LogSet& set, ReplayOutput& output, Progress& progress, std::ostream& errors);

  // Whether every file could be read, and the set is a GC log. What could be read is output either way.
  bool run();

 private:
  bool read_file(const LogProbe& file);
  Collected tick();
  void complain(const std::string& message);

  const LogSet& set_;
  ReplayOutput& output_;
  Progress& progress_;
  std::ostream& errors_;
  GcLogReader reader_;
  CollectorSet collectors_;
  Settings settings_;
  std::string first_bytes_;
  std::uint64_t bytes_since_tick_ = 0;
};

}  // namespace jvmpulse
