#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "model/finding.h"

namespace jvmpulse {

// A stretch of a log that ends with a pause. Times are seconds on its JVM's clock.
struct PausedStretch {
  double length() const { return to - from; }
  double share() const;
  LogStretch stamps() const;

  double from = 0;
  double to = 0;
  double paused = 0;
  LogMoment end;
};

// The pauses of a log that have ended lately, each with the window that ends with it.
class RecentPauses {
 public:
  static constexpr double kWindowSeconds = 15;

  struct Entry {
    std::uint64_t number = 0;  // one more than the last, unless the JVM or its clock changed
    PausedStretch pause;
    PausedStretch window;  // the shorter where the log had only just begun
  };

  // One without a time stamp is passed over.
  void add(const GcPause& pause);
  void forget_those_before_the_window();

  const std::deque<Entry>& entries() const { return entries_; }

 private:
  std::deque<Entry> entries_;
  std::size_t in_window_ = 0;  // so many of the last entries
  double paused_in_window_ = 0;
  double began_ = 0;
  std::uint64_t number_ = 0;
};

// Finds the stretch in which pauses took the largest share, in bounded memory. That is the worst window, or
// the longest stretch that was nearly as bad.
class WorstStretch {
 public:
  // Takes those that it has not seen yet.
  void add(const RecentPauses& pauses);
  std::optional<PausedStretch> result() const;

 private:
  static constexpr std::array kShares = {0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25,
                                         0.3,  0.35, 0.4,  0.5,  0.6,  0.7, 0.8,  0.9,  0.95};

  // Kadane's search for the stretch with the most paused time beyond one share.
  struct Search {
    std::optional<PausedStretch> current;
    std::optional<PausedStretch> best;
  };

  void add(const RecentPauses::Entry& entry);

  std::uint64_t last_number_ = 0;
  std::optional<PausedStretch> worst_window_;
  std::array<Search, kShares.size()> searches_;
};

}  // namespace jvmpulse
