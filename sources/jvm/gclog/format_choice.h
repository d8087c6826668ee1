#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "sources/jvm/gclog/gc_log_parser.h"

namespace jvmpulse {

/// Hands lines to the parser of the log's format, which the first line of any format chooses. That line may
/// have been the application's, and a restart may bring another JDK. So lines of other formats go to rival
/// parsers, whose events are held back. A rival takes over when it finds records and the chosen parser does
/// not.
class FormatChoice final : public GcLogParser {
 public:
  /// So many records in a row take over from a parser that has proved itself.
  static constexpr std::size_t kRecordsToTakeOver = 3;

  bool read(const LogLine& line, GcLogBatch& out) override;
  bool is_amid_record() const override;
  LogStamp latest() const override { return chosen_ ? chosen_->latest() : LogStamp{}; }
  bool holds_pause() const override { return chosen_ && chosen_->holds_pause(); }
  void settle(GcLogBatch& out) override;
  void finish(GcLogBatch& out) override;

 private:
  struct Rival {
    std::unique_ptr<GcLogParser> parser;
    GcLogBatch held;
  };

  void add_rival_for(std::string_view line, GcLogFormat chosen);
  void note_records(std::size_t found);
  void let_rival_take_over(GcLogBatch& out);
  bool outdoes_chosen(const Rival& rival, const GcLogInfo& chosen) const;

  std::unique_ptr<GcLogParser> chosen_;
  std::size_t records_ = 0;  // That the chosen parser has found.
  std::vector<Rival> rivals_;
};

}  // namespace jvmpulse
