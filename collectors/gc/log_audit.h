#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engines/durations.h"
#include "sources/jvm/gc_kind.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"

namespace jvmpulse {

// Joins a GC log's pauses with those that the JVM's counters count, so that each is passed on once: as the
// log has it, or else as the counters do. They are paired by number, and by uptime where the log has that.
class LogAudit {
 public:
  // How long a counted pause waits for its line.
  static constexpr Nanos kPatience = std::chrono::milliseconds(1900);

  struct Entry {
    CountedPause counted;
    bool is_logged = false;
  };

  explicit LogAudit(GcKind collector)
      : counts_nested_(collector == GcKind::kSerial || collector == GcKind::kCms) {}

  // Call these in this order, each tick.
  void expect(std::span<const CountedPause> counted, Nanos now);
  void take_logged(const GcPause& pause, Nanos now, std::vector<Entry>& out);
  // Passes on the counted pauses that have waited since `waited_since` or longer.
  void give_up(Nanos waited_since, std::vector<Entry>& out);
  // Only in a tick that read the counters: lines that they have not matched by now are of pauses that they
  // omit.
  void forget_unmatched(Nanos logged_before);
  // The same for a backlog, but for the pauses that ended after the counters were read.
  void forget_unmatched_history();

 private:
  struct Waiting {
    CountedPause counted;
    Nanos since;
  };
  // Young collections, or all other pauses: sources differ in how they tell those apart.
  struct Ledger {
    std::deque<Waiting> waiting;
    std::deque<Nanos> logged_first;  // when lines came whose pauses the counters have yet to show
    std::size_t logged_ahead = 0;    // the newest of those, which began after every counted pause
    std::uint64_t stood_in = 0;      // passed on from the counters, and not seen in the log since
  };

  Ledger& ledger_of(PauseKind kind);
  bool was_passed_on(const GcPause& pause, const Ledger& ledger) const;
  void pass_on_earlier_than(Seconds start, const Ledger& ledger, std::vector<Entry>& out);
  template <typename Predicate>
  void pass_on_while(Predicate is_lost, std::vector<Entry>& out);
  void excuse_nested(CountedPause& counted);

  bool counts_nested_;
  std::array<Ledger, 2> ledgers_;
  // When full pauses were logged. Serial and CMS count the young collection that led to one, but log one
  // pause.
  std::deque<Nanos> full_pauses_;
  std::optional<Seconds> counted_until_;
  std::optional<Seconds> stood_in_until_;
};

}  // namespace jvmpulse
