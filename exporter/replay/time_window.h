#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.h"
#include "sources/jvm/gclog/gc_log_batch.h"

namespace jvmpulse {

// Where the window cuts through one batch.
struct WindowCuts {
  // A pause that reaches past the window.
  struct Pause {
    std::uint32_t run = 0;
    std::optional<Seconds> end;  // of what is inside: its uptime, or else its date
    Seconds inside{};
    Seconds whole{};
  };

  // Takes out those of the JVMs up to `run`, and returns them.
  WindowCuts take_until_run(std::uint32_t run);

  std::vector<LogMoment> edges;  // the window's ends, where a JVM is known to have run at them
  std::vector<Pause> pauses;
};

// What --since and --until leave of one log.
class TimeWindow {
 public:
  // Each is empty, an uptime such as "10m", or a date. Throws ConfigError.
  TimeWindow(const std::string& since, const std::string& until);

  // What is counted; empty if all is.
  const std::string& sentence() const { return sentence_; }
  // Takes the events outside the window out of the log's next batch, and shortens those that reach past it.
  WindowCuts apply(GcLogBatch& batch);
  // Why events were left out that may lie inside; empty if none was.
  std::string problem() const;

 private:
  struct Bound {
    Seconds value{};
    bool is_date = false;
  };

  // How long after the window's start, and after its end, an event ended.
  struct Position {
    Seconds past_start = Seconds::max();
    Seconds past_end = Seconds::min();
  };

  // What is known of one JVM.
  struct Run {
    std::optional<Seconds> first_date;  // stands in for its start where the log has no uptime
    bool ran_before_start = false;
    bool ran_before_end = false;
    bool has_start = false;  // these two edges have been given out
    bool has_end = false;
  };

  // An event of the batch at hand, with how long before its end its JVM is known to have run.
  struct Sighting {
    LogMoment end;
    Position position;
    Seconds lead{};
  };

  static std::optional<Bound> read_bound(const std::string& flag, const std::string& text);
  std::optional<Position> position_of(const LogMoment& end);
  // False if nothing of it is inside.
  template <typename Event>
  bool clip(Event& event, Seconds& duration, Seconds lead);
  bool clip_pause(GcPause& pause, WindowCuts& cuts);
  bool clip_cycle(GcCycle& cycle);
  std::vector<LogMoment> edges_among_sightings();

  std::optional<Bound> since_;
  std::optional<Bound> until_;
  std::string sentence_;
  std::map<std::uint32_t, Run> runs_;
  std::vector<Sighting> sightings_;
  bool restart_is_pending_ = false;
  bool placed_any_ = false;
  bool lacked_stamp_ = false;
};

}  // namespace jvmpulse
