#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "sources/jvm/hsperfdata/jvm_stats.h"
#include "sources/jvm/hsperfdata/perf_index.h"

namespace jvmpulse {

// Where one JVM keeps each of the JvmStats. Names are looked up once, so that a tick only picks out numbers.
class StatsLayout {
 public:
  explicit StatsLayout(const PerfIndex& index);

  // From a copy of the file that was indexed.
  JvmStats read(std::string_view bytes) const;

 private:
  struct Area {
    PerfSlot used;
    PerfSlot capacity;
    PerfSlot max;
    PerfSlot initial;
  };
  struct Collector {
    std::string_view kind;
    PerfSlot count;
    PerfSlot ticks;
  };
  struct Scalar {
    std::optional<double> JvmStats::*field;
    PerfSlot slot;
    bool in_ticks;
  };

  static Area area_named(const PerfIndex& index, std::string_view name);
  static std::optional<MemoryUse> read_area(const Area& area, std::string_view bytes);
  void read_heap(std::string_view bytes, JvmStats& stats) const;

  JvmStats constants_;
  PerfSlot frequency_;
  Area eden_;
  std::array<Area, 2> survivors_;
  Area old_;
  PerfSlot young_max_;
  Area metaspace_;
  Area class_space_;
  std::vector<Collector> collectors_;
  std::vector<Scalar> scalars_;
};

}  // namespace jvmpulse
