#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string_view>

#include "model/gc_symptoms.h"
#include "sources/jvm/gc_kind.h"

namespace jvmpulse {

// What is known of the heap that an event happened in. Sizes are in bytes.
struct HeapShape {
  GcKind collector;
  std::optional<double> max;
  std::optional<double> old_max;
};

// Turns the events of one JVM's collector into symptoms. Times are seconds on any one clock, live or a log's.
// Memory is bounded however fast events come.
class GcWatch {
 public:
  static constexpr double kWindowSeconds = 15;
  static constexpr double kRecurrenceWindowSeconds = 15 * 60;

  explicit GcWatch(double start) : start_(start) {}

  // `count` pauses whose total duration is that of `pause`.
  void add(const GcPause& pause, double count, const HeapShape& heap, double at);
  void add(const GcCycle& cycle, const HeapShape& heap, double at);
  void add(const GcStall& stall, double at);
  // From the counters of ZGC and Shenandoah: the heap's use.
  void add_heap_reading(double used, const HeapShape& heap, double at);
  // The same where they have no log: the cause of the cycle under way, if any.
  void add_cycle_reading(std::string_view cause, std::optional<double> used, const HeapShape& heap,
                         double at);

  GcSymptoms symptoms(double now) const;

 private:
  struct Second {
    double at = 0;
    double until = 0;
    double paused = 0;
    std::array<GcTally, kGcTriggerCount> collections;
    GcTally stalls;
    double longest_stall = 0;
    double paced = 0;
    GcTally degenerated;
    int readings = 0;
    int readings_in_cycle = 0;
    bool had_no_room = false;
  };
  struct LongPause {
    double at = 0;
    double seconds = 0;
  };

  Second& second_at(double at);
  void tally(std::string_view cause, const HeapShape& heap, GcTally more, double at);
  void follow_heap(double after, std::optional<double> capacity, bool compacted, const HeapShape& heap);
  void follow_concurrent_heap(double used, double max, bool is_logged, double at);
  static std::optional<Recurrence> recurrence_of(const std::deque<LongPause>& pauses, double now);

  double start_;
  std::deque<Second> seconds_;
  std::array<std::deque<LongPause>, kGcTriggerCount> full_pauses_;
  std::optional<double> live_bytes_;
  std::optional<FullHeap> full_heap_;
  std::optional<FullHeap> nearly_full_;  // of ZGC or Shenandoah
  double nearly_full_since_ = 0;
  bool nearly_full_is_logged_ = false;
};

}  // namespace jvmpulse
