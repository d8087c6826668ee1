#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sources/jvm/gclog/cycles/cycle_carry.h"
#include "sources/jvm/gclog/cycles/cycle_lines.h"
#include "sources/jvm/gclog/gc_log_parser.h"
#include "sources/jvm/gclog/legacy/legacy_record.h"

namespace jvmpulse {

/// HotSpot's log before unified logging (`-Xloggc`, JDK 8 and earlier), with or without `PrintGCDetails`.
/// It follows the brackets, so that concurrent threads and the application may write into the middle of a
/// record.
class LegacyParser final : public GcLogParser {
 public:
  static bool recognizes(std::string_view line);

  bool read(const LogLine& line, GcLogBatch& out) override;
  bool is_amid_record() const override { return record_ && record_->is_open(); }
  LogStamp latest() const override { return latest_; }
  void settle(GcLogBatch& out) override;
  void finish(GcLogBatch& out) override;

 private:
  void read_shenandoah_notice(std::string_view line, GcLogBatch& out);
  bool read_header(std::string_view line, GcLogBatch& out);
  void read_flags(std::string_view flags, GcLogBatch& out);

  /// Handles the `[` at `at`, and returns where reading goes on.
  std::size_t open_bracket(const LogLine& line, std::size_t at, GcLogBatch& out);
  void read_leaf(std::string_view text, const LogLine& line, std::size_t at, GcLogBatch& out);
  void end_record(GcLogBatch& out);

  std::optional<LegacyRecord> record_;
  CycleCarry carry_;
  CycleLines cycles_;
  LogStamp latest_;
  std::optional<std::int64_t> region_bytes_;
  std::optional<Seconds> last_uptime_;
  bool after_header_ = false;
  bool after_rotation_ = false;
  bool had_pause_ = false;
  bool knows_cms_phase_ = false;
  bool cms_is_marking_ = false;
  bool line_is_ours_ = false;
};

}  // namespace jvmpulse
