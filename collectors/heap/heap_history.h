#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "collectors/heap/traced_series.h"
#include "collectors/state_archive.h"
#include "model/pause_stream.h"
#include "predictors/heap_forecast.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"

namespace jvmpulse {

// What one JVM's collections have left in its heap.
struct HeapHistory {
  void observe(GrowthTrend::Point after, bool ends_old_collection, std::optional<double> limit);
  // Growth that has outlived collections of old objects.
  std::optional<Exhaustion> confirmed(double limit, double now) const;
  // The same where they are too few for a line: each of the last three left clearly more than the one before.
  std::optional<Exhaustion> climb(double limit, double now) const;
  // The newest size, less the garbage that has probably been promoted since old objects were collected.
  double live() const;
  void keep(StateArchive& archive) {
    archive(forecast, began, newest, after_old, peak, garbage_per_second, survived, floors);
  }

  HeapForecast forecast;
  double began = 0;
  std::optional<GrowthTrend::Point> newest;
  std::optional<GrowthTrend::Point> after_old;  // the newest that ended a collection of old objects
  double peak = 0;                              // since then
  double garbage_per_second = 0;                // as that collection found
  std::optional<GrowthTrend::Line> survived;    // the growth that was left once that garbage was taken off
  std::vector<GrowthTrend::Point> floors;       // after the last three collections of old objects, well apart
};

// The course as pauses show it, on their clock.
class HistoryByPauses {
 public:
  // What the stream shows of G1's marking and mixed pauses.
  enum class Marking : std::uint8_t {
    kNamed,    // as a log does; also for other collectors
    kCounted,  // marking has pauses of no known kind, and a mixed pause is a young one that freed old space
    kUnseen,   // as kCounted, but marking has no pauses: JDK 8's counters
  };

  void learn(const StreamedPause& streamed, std::optional<double> limit, Marking marking);

  const HeapHistory& course() const { return course_; }
  // Bytes allocated between the last two collections.
  std::optional<double> room() const { return room_; }
  // Seconds between the starts of the last two concurrent cycles.
  std::optional<double> cycle_interval() const { return cycle_interval_; }

  void keep(StateArchive& archive) { archive(course_, young_pauses_left_, room_, cycle_interval_); }

 private:
  bool ends_old_collection(const GcPause& pause, Marking marking);

  HeapHistory course_;
  int young_pauses_left_ = 0;
  std::int64_t allocated_ = 0;
  std::optional<double> room_;
  std::optional<double> cycle_began_;
  std::optional<double> cycle_interval_;
};

// The course as the heap's use from tick to tick shows it: for Shenandoah and JDK 11's ZGC without a log,
// whose counters tell of no pauses.
class HistoryByTicks {
 public:
  static bool suits(const JvmStats& stats) { return stats.gc.is_concurrent(); }

  // `now` is on the course's clock, and `wall_time` is since the Unix epoch.
  void learn(const JvmStats& stats, double now, Seconds wall_time, std::optional<double> limit);

  const HeapHistory& course() const { return course_; }

  void keep(StateArchive& archive) { archive(course_, bytes_a_second_); }

 private:
  HeapHistory course_;
  std::optional<GrowthTrend::Point> previous_;
  double bytes_a_second_ = 0;  // allocated in the newest tick that had no cycle
};

// The course of generational ZGC's old generation, by its counters. What they show of the young one is mostly
// garbage, and the more so the slower its cycles are.
class HistoryOfOldGeneration {
 public:
  static bool suits(const JvmStats& stats) { return stats.gc == GcKind::kZgc && stats.pools.size() > 1; }

  // `now` is on the course's clock. `whole` is an estimate of what collections leave in both generations.
  void learn(const JvmStats& stats, double now, double whole, std::optional<double> limit);
  // Growth of the old generation that is not only that of objects coming of age.
  std::optional<Exhaustion> confirmed(double limit, double now) const;

  const HeapHistory& course() const { return course_; }

  void keep(StateArchive& archive) {
    archive(course_, whole_, whole_grew_too_, pauses_, major_pauses_, has_had_major_);
  }

 private:
  HeapHistory course_;
  TracedSeries whole_;
  bool whole_grew_too_ = false;
  double pauses_ = 0;
  std::optional<double> major_pauses_;  // when a whole major cycle had last gone by
  bool has_had_major_ = false;          // since the last point
};

}  // namespace jvmpulse
