#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sources/jvm/hsperfdata/jvm_stats.h"
#include "sources/jvm/hsperfdata/perf_index.h"

namespace jvmpulse {

// What one of the JVM's collectors has counted. Times are since the JVM started.
struct CollectorCounters {
  bool in_pause() const { return last_entry > last_exit; }
  // A pause is counted as it begins, and timed as it ends.
  std::int64_t ended() const { return begun - (in_pause() ? 1 : 0); }

  std::int64_t begun = 0;
  Seconds total{};
  Seconds last_entry{};
  Seconds last_exit{};
};

// The counters from which pauses are told, in one copy of the file. Its texts point into that copy.
struct GcCounters {
  static constexpr std::size_t kYoung = 0;
  static constexpr std::size_t kFull = 1;
  static constexpr std::size_t kConcurrent = 2;

  std::array<std::optional<CollectorCounters>, 3> collectors;
  std::string_view cause;       // of the collection under way; empty if there is none
  std::string_view last_cause;  // of the one before; empty while another is under way
  // What threads took in allocation buffers between the last two collections, and a number that differs for
  // each collection.
  double buffer_bytes = 0;
  std::int64_t buffer_mark = 0;
};

// Where one JVM keeps those.
class GcCountersLayout {
 public:
  explicit GcCountersLayout(const PerfIndex& index);

  GcCounters read(std::string_view bytes) const;

 private:
  struct Collector {
    PerfSlot invocations;
    PerfSlot time;
    PerfSlot last_entry;
    PerfSlot last_exit;
  };

  std::array<Collector, 3> collectors_;
  PerfSlot frequency_;
  PerfTextSlot cause_;
  PerfTextSlot last_cause_;
  PerfSlot buffer_words_;
  PerfSlot buffer_waste_;
  double word_bytes_;
};

}  // namespace jvmpulse
