#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sources/jvm/gc_kind.h"
#include "sources/jvm/gclog/cycles/cycle_carry.h"
#include "sources/jvm/gclog/cycles/cycle_lines.h"
#include "sources/jvm/gclog/g1/g1_record.h"
#include "sources/jvm/gclog/gc_log_parser.h"
#include "sources/jvm/gclog/generation_changes.h"
#include "sources/jvm/gclog/pause_title.h"
#include "sources/jvm/gclog/unified/gc_ids.h"
#include "sources/jvm/gclog/unified/imitation_filter.h"
#include "sources/jvm/gclog/unified/unified_header.h"
#include "sources/jvm/gclog/unified/unified_line.h"
#include "sources/jvm/gclog/unified/unified_pauses.h"

namespace jvmpulse {

/// HotSpot's unified logging (`-Xlog`, JDK 9 and later), with any decorations or none, for every collector.
/// A pause is a line `GC(n) Pause ...` that ends in a duration; earlier lines with its id add detail to it.
class UnifiedParser final : public GcLogParser {
 public:
  static bool recognizes(std::string_view line);

  bool read(const LogLine& line, GcLogBatch& out) override;
  LogStamp latest() const override { return latest_; }
  bool holds_pause() const override { return pauses_.holds_one(); }
  void settle(GcLogBatch& out) override;
  void finish(GcLogBatch& out) override;

 private:
  struct Detail {
    std::int64_t id = -1;
    G1Record g1;
    GenerationChanges generations;
  };

  bool read_without_id(const UnifiedLine& line, GcLogBatch& out);
  bool read_event(const UnifiedLine& line, GcLogBatch& out);
  void read_with_id(std::int64_t id, const UnifiedLine& line, GcLogBatch& out);
  void read_cycle(const UnifiedLine& line, GcLogBatch& out);
  void count_missing(std::int64_t id, const UnifiedLine& line, GcLogBatch& out);
  bool is_from_jvm(const UnifiedLine& line) const;
  bool clock_fell(const LogStamp& stamp) const;
  void read_pause(std::int64_t id, const UnifiedLine& line, GcLogBatch& out);
  void end_pause(std::int64_t id, GcPause pause, const PauseTitle& title, GcLogBatch& out);
  void add_detail(std::int64_t id, GcPause& pause);
  bool implies_restart(std::int64_t id, const GcPause& pause) const;
  void begin_next_jvm(GcLogBatch& out);
  void note_collector(GcKind collector, GcLogBatch& out);
  void publish_info(GcLogBatch& out) const;
  void distrust_detail();
  Detail& detail_of(std::int64_t id);

  UnifiedLineSplitter parts_;
  ImitationFilter imitations_;
  UnifiedHeader header_;
  UnifiedPauses pauses_;
  CycleCarry carry_;
  CycleLines cycles_;
  GcIds ids_;
  Detail detail_;
  bool detail_has_gaps_ = false;
  std::int64_t inferred_region_bytes_ = 0;
  bool promotion_failed_ = false;
  std::optional<DecorationShape> shape_;  // Of the newest pause's line.
  std::optional<std::int64_t> last_id_;   // Of the newest pause.
  LogStamp latest_;
  bool restarted_ = false;
};

}  // namespace jvmpulse
