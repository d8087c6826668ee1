#include "sources/jvm/gclog/g1/g1_line_table.h"
#include "sources/jvm/gclog/g1/g1_lines.h"
#include "sources/jvm/gclog/lines/log_cursor.h"

// A serial phase reads `Name: 0.3ms`, a parallel one `Name (ms): Min: a, Avg: b, Max: c, Diff: d, Sum: e`,
// and any may read `skipped`. Times are taken from Avg and counts from Sum. With one worker, JDK 8 prints one
// value.

namespace jvmpulse {
namespace {

using Parent = G1Record::Parent;

LogCursor statistic(std::string_view rest, std::string_view name) {
  LogCursor value = LogCursor(rest).after(name);
  return value.at_digit() ? value : LogCursor(rest).after(":");
}

template <auto kTotal>
void wall_time(std::string_view rest, G1Record& record) {
  add_logged(record.*kTotal, LogCursor(rest).skip_spaces().milliseconds());
}

template <auto kTotal>
void mean_time(std::string_view rest, G1Record& record) {
  add_logged(record.*kTotal, statistic(rest, "Avg:").milliseconds());
}

template <auto kTotal>
void summed_count(std::string_view rest, G1Record& record) {
  add_logged(record.*kTotal, LogCursor(rest).after("Sum:").count());
}

template <auto kTotal, Parent kParent>
void parent_phase(std::string_view rest, G1Record& record) {
  record.parent = kParent;
  mean_time<kTotal>(rest, record);
}

void update_remembered_sets(std::string_view rest, G1Record& record) {
  record.updates_remembered_sets = true;
  parent_phase<&G1Record::card_merge, Parent::kOther>(rest, record);
}

void dirty_cards(std::string_view rest, G1Record& record) {
  if (record.parent == Parent::kRememberedSets) summed_count<&G1Record::merged_cards>(rest, record);
  if (record.parent == Parent::kLogBuffers) summed_count<&G1Record::logged_cards>(rest, record);
}

void scanned_cards(std::string_view rest, G1Record& record) {
  if (record.parent == Parent::kScan) summed_count<&G1Record::scanned_cards>(rest, record);
}

// JDK 26 has a line of this name in a later phase too, for the cards left to the next pause.
void pending_cards_scanned(std::string_view rest, G1Record& record) {
  if (record.parent == Parent::kScan) summed_count<&G1Record::logged_cards>(rest, record);
}

void termination_times(std::string_view rest, G1Record& record) {
  mean_time<&G1Record::termination>(rest, record);
  add_logged(record.stall, statistic(rest, "Sum:").milliseconds());
}

void worker_total_time(std::string_view rest, G1Record& record) {
  add_logged(record.worker_total, statistic(rest, "Sum:").milliseconds());
}

void legacy_parallel_time(std::string_view rest, G1Record& record) {
  wall_time<&G1Record::evacuate>(rest, record);
  record.workers = LogCursor(rest).after("GC Workers:").count();
}

constexpr G1LineTable kPhaseLines(std::to_array<G1Line>({
    {"Pre Evacuate Collection Set:", wall_time<&G1Record::pre_evacuate>},
    {"Merge Heap Roots:", wall_time<&G1Record::merge_heap_roots>},
    {"Merge Optional Heap Roots:", wall_time<&G1Record::merge_heap_roots>},
    {"Evacuate Collection Set:", wall_time<&G1Record::evacuate>},
    {"Evacuate Optional Collection Set:", wall_time<&G1Record::evacuate>},
    {"Post Evacuate Collection Set:", wall_time<&G1Record::post_evacuate>},
    {"Other:", wall_time<&G1Record::other>},

    {"Remembered Sets (ms)", parent_phase<&G1Record::card_merge, Parent::kRememberedSets>},
    {"Hot Card Cache (ms)", parent_phase<&G1Record::card_merge, Parent::kLogBuffers>},
    {"Log Buffers (ms)", parent_phase<&G1Record::card_merge, Parent::kLogBuffers>},
    {"Eager Reclaim (ms)", mean_time<&G1Record::card_merge>},
    {"Distribute Log Buffers:", wall_time<&G1Record::card_merge>},
    {"Update RS (ms)", update_remembered_sets},
    {"Scan Heap Roots (ms)", parent_phase<&G1Record::card_scan, Parent::kScan>},
    {"Scan RS (ms)", parent_phase<&G1Record::card_scan, Parent::kScan>},
    {"Ext Root Scanning (ms)", mean_time<&G1Record::root_scan>},
    {"Object Copy (ms)", parent_phase<&G1Record::object_copy, Parent::kOther>},
    {"Termination (ms)", termination_times},
    {"GC Worker Total (ms)", worker_total_time},

    {"Dirty Cards", dirty_cards},
    {"Merged Cards", summed_count<&G1Record::merged_cards>},
    {"Claimed Cards", summed_count<&G1Record::merged_cards>},
    {"Scanned Cards", scanned_cards},
    {"Found Roots", summed_count<&G1Record::found_roots>},
    {"Copied Bytes", summed_count<&G1Record::copied_bytes>},

    {"Choose Collection Set:", wall_time<&G1Record::choose_regions>},
    {"Free Collection Set:", wall_time<&G1Record::free_regions>},
    {"Free Collection Set (ms)", mean_time<&G1Record::free_regions>},
    {"Young Free Collection Set (ms)", mean_time<&G1Record::free_young_regions>},
    {"Non-Young Free Collection Set (ms)", mean_time<&G1Record::free_old_regions>},

    // JDK 26 has a second card table in place of the log buffers.
    {"Sweep (ms)", mean_time<&G1Record::card_merge>},
    {"Pending Cards", pending_cards_scanned},
    {"Merged From RS Cards", summed_count<&G1Record::merged_cards>},

    // JDK 8
    {"Parallel Time:", legacy_parallel_time},
    {"Code Root Fixup:", wall_time<&G1Record::post_evacuate>},
    {"Code Root Migration:", wall_time<&G1Record::post_evacuate>},
    {"Code Root Purge:", wall_time<&G1Record::post_evacuate>},
    {"Clear CT:", wall_time<&G1Record::post_evacuate>},
    {"Choose CSet:", wall_time<&G1Record::choose_regions>},
    {"Free CSet:", wall_time<&G1Record::free_regions>},
}));

}  // namespace

const G1Line* match_g1_phase(std::string_view& line) {
  constexpr std::string_view kOptionalRound = "Optional ";
  if (LogCursor(line).skip(kOptionalRound)) line.remove_prefix(kOptionalRound.size());
  return kPhaseLines.match(line);
}

}  // namespace jvmpulse
