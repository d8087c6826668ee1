#pragma once

#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "exporter/replay/crash_files.h"
#include "exporter/replay/time_window.h"
#include "model/snapshot.h"
#include "sources/jvm/gclog/gc_log_batch.h"

namespace jvmpulse {

// One format of `replay`. Logs come one after another, each as a run of ticks, so a format that keeps only a
// bounded digest of each tick replays any length in flat memory.
class ReplayOutput {
 public:
  virtual ~ReplayOutput() = default;

  // What --since and --until leave, before any log.
  virtual void note_window(const std::string& /*sentence*/) {}
  // A file that tells of a JVM's end, and is no GC log.
  virtual void note_crash_file(const std::string& /*name*/, const CrashFileSummary& /*remains*/) {}
  // What standard error was told of a file.
  virtual void note_problem(const std::string& /*message*/) {}
  // The files of the logs that follow, oldest first.
  virtual void note_files(const std::vector<std::string>& /*paths*/) {}

  // Where --since and --until cut through the stretch that follows.
  virtual void note_cuts(const WindowCuts& /*cuts*/) {}
  // The next stretch of the log `name`, and what the collectors made of it.
  virtual void tick(const std::string& /*name*/, const GcLogBatch& /*batch*/, const Figures& /*figures*/) {}
  // The log has ended. `target` holds its last tick, which `tick` has also seen.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): a format may keep it
  virtual void end_log(TargetSnapshot /*target*/, const GcLogInfo& /*info*/) {}
  virtual void end_replay() {}
};

std::unique_ptr<ReplayOutput> make_text_output(std::ostream& out);
std::unique_ptr<ReplayOutput> make_json_output(std::ostream& out);
std::unique_ptr<ReplayOutput> make_jsonl_output(std::ostream& out);
std::unique_ptr<ReplayOutput> make_prometheus_output(std::ostream& out);
std::unique_ptr<ReplayOutput> make_html_output(std::ostream& out);

}  // namespace jvmpulse
