#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sources/jvm/gc_kind.h"
#include "sources/jvm/gclog/g1/g1_record.h"
#include "sources/jvm/gclog/gc_pause.h"
#include "sources/jvm/gclog/generation_changes.h"
#include "sources/jvm/gclog/lines/log_line.h"
#include "sources/jvm/gclog/pause_title.h"

namespace jvmpulse {

/// One pause of a JDK 8 log: an outermost `[GC ...]`, `[Full GC ...]` or `[Pause ...]`, which may span lines
/// and hold other brackets, and the lines of detail after it. It is given the text between brackets, piece by
/// piece.
class LegacyRecord {
 public:
  /// `before` is the line up to the opening bracket, and ends in the time stamps.
  LegacyRecord(const PauseTitle& title, std::string_view before);

  bool is_open() const { return open_; }
  bool is_amid_phase_table() const { return g1_.evacuate.has_value(); }
  GcKind collector() const { return collector_; }
  bool starts_marking() const { return starts_marking_; }
  std::optional<Seconds> start_uptime() const { return pause_.end_uptime; }

  /// CMS can run a young collection inside its remark. Returns whether a pause that opens here is that one.
  bool take_inner_pause();

  /// `text` follows a `[` that does not close before the next bracket. `is_stamped`: a time stamp precedes
  /// it.
  void open_inner(std::string_view text, bool is_stamped);
  void read_leaf(std::string_view text);  ///< `text` is all that is inside a pair of brackets.
  void read_text(std::string_view text);  ///< `text` is inside the innermost open bracket.
  void close(std::string_view text, const LogLine& line);  ///< As `read_text`, where a `]` follows.
  void end_line();

  /// Whether a closed record is more likely the application's text: it has no stamp, and follows other words
  /// or is of no plausible length.
  bool is_imitation(bool log_has_stamps) const;

  /// Without details and causes, CMS's two marks look alike: they show the heap's level, but no change.
  void name_bare_mark(PauseKind kind);

  /// The pause of a record that has closed.
  GcPause finish(std::optional<std::int64_t> region_bytes) &&;

 private:
  /// A `kUnknown` bracket may never close, like that of `[B` in a class histogram, so it lasts only for its
  /// line.
  enum class Inner : std::uint8_t { kUnknown, kTimed, kYoung };

  Inner classify(std::string_view text);
  void read_g1_spaces(std::string_view text);

  GcPause pause_;
  G1Record g1_;
  GenerationChanges generations_;
  std::optional<std::int64_t> eden_bytes_;
  std::optional<HeapChange> survivors_;
  GcKind collector_;
  std::array<Inner, 8> inner_{};
  std::size_t depth_ = 0;
  bool open_ = true;
  bool stamped_at_end_ = false;
  bool had_inner_pause_ = false;
  bool starts_marking_ = false;
  bool shows_level_ = false;
  bool follows_words_ = false;
  std::optional<Seconds> received_;  // When the wrapper had the line that closed the record.
};

}  // namespace jvmpulse
