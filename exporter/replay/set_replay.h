#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>

#include "collectors/collector_set.h"
#include "exporter/replay/log_sets.h"
#include "exporter/replay/progress.h"
#include "exporter/replay/replay_output.h"
#include "exporter/replay/run_splitter.h"
#include "exporter/replay/time_window.h"
#include "sources/jvm/gclog/gc_log_reader.h"

namespace jvmpulse {

// Runs one set of files through a reader and the collectors that need nothing but a log.
class SetReplay {
 public:
  SetReplay(const LogSet& set, const Settings& settings, TimeWindow window, ReplayOutput& output,
            Progress& progress, std::ostream& errors);

  // Whether every file could be read, and the set is a readable GC log. What could be read is output either
  // way.
  bool run();

 private:
  bool read_file(const LogProbe& file);
  // False once it is clear that this is no GC log.
  bool feed(std::string_view bytes);
  bool knows_format() const { return reader_.info().format != GcLogFormat::kUnknown; }
  void start_collectors();
  void tick(bool is_last = false);
  void collect(GcLogBatch batch, bool ends_run);
  void complain_of_no_log(const std::string& path);
  void complain(const std::string& message);

  const LogSet& set_;
  const Settings& settings_;
  TimeWindow window_;
  ReplayOutput& output_;
  Progress& progress_;
  std::ostream& errors_;
  GcLogReader reader_;
  RunSplitter splitter_;
  CollectorSet collectors_;
  int run_number_ = 1;
  std::uint64_t foreign_bytes_ = 0;
  std::uint64_t bytes_since_tick_ = 0;
  std::uint64_t records_read_ = 0;
  std::uint64_t records_unreadable_ = 0;
};

}  // namespace jvmpulse
