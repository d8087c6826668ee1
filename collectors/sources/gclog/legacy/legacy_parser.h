#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "collectors/sources/gclog/gc_log_parser.h"
#include "collectors/sources/gclog/legacy/legacy_record.h"
#include "collectors/sources/gclog/lines/line_splitter.h"
#include "collectors/sources/gclog/unified/concurrent_cycle.h"

namespace jvmpulse {

/// HotSpot's log before unified logging (`-Xloggc`, JDK 8 and earlier), with or without `PrintGCDetails`.
/// It follows the brackets, so that concurrent threads and the application may write into the middle of a
/// record.
class LegacyParser final : public GcLogParser {
 public:
  static bool recognizes(std::string_view line);

  void feed(std::string_view bytes, GcLogBatch& out) override;
  void settle(GcLogBatch& out) override;
  void finish(GcLogBatch& out) override;

 private:
  void read_line(std::string_view line, GcLogBatch& out);
  bool read_header(std::string_view line, GcLogBatch& out);
  void read_flags(std::string_view flags, GcLogBatch& out);

  /// Handles the `[` at `at`, and returns where reading goes on.
  std::size_t open_bracket(std::string_view line, std::size_t at, GcLogBatch& out);
  void read_leaf(std::string_view text, GcLogBatch& out);
  void end_record(GcLogBatch& out);

  LineSplitter lines_;
  std::optional<LegacyRecord> record_;
  ConcurrentCycle cycle_;
  std::optional<std::int64_t> region_bytes_;
  std::optional<Seconds> last_uptime_;
  bool after_header_ = false;
  bool after_rotation_ = false;
  bool had_pause_ = false;
};

}  // namespace jvmpulse
