#include <algorithm>

#include "sources/jvm/gclog/g1/g1_line_table.h"
#include "sources/jvm/gclog/g1/g1_lines.h"
#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

// JDK 8 and 11 write "pending" and "eden" where later ones have capitals, so labels leave out first letters.

void start_choosing(std::string_view rest, G1Record& record) {
  const LogCursor line(rest);
  record.pending_cards = line.after("cards:").count();
  record.goal = line.after("target pause time:").milliseconds();
  record.young_prediction = line.after("predicted base time:").milliseconds();
}

void young_regions_chosen(std::string_view rest, G1Record& record) {
  const LogCursor line(rest);
  record.eden_regions = line.after("den:").count();
  record.survivor_regions = line.after("urvivors:").count();
  if (const auto base = line.after("predicted base time:").milliseconds()) record.young_prediction = base;
  if (!record.young_prediction) return;
  add_logged(record.young_prediction, line.after("predicted eden time:").milliseconds());
  add_logged(record.young_prediction, line.after("predicted young region time:").milliseconds());
}

void old_regions_chosen(std::string_view rest, G1Record& record) {
  const LogCursor line(rest);
  add_logged(record.old_regions, line.after("old:").count());
  record.old_prediction += line.after("predicted old region time:").milliseconds().value_or(Seconds{});
  if (const auto whole = line.after("predicted pause time:").milliseconds()) record.young_prediction = whole;
}

void candidates_added(std::string_view rest, G1Record& record) {
  const LogCursor line(rest);
  add_logged(record.old_regions, line.after("Initial:").count());
  record.old_prediction += line.after("predicted initial time:").milliseconds().value_or(Seconds{});
  // JDK 17 always prints 0.00 here.
  if (line.after("predicted old time:").at_digit() && record.old_regions > 0)
    record.old_prediction_lost = true;
}

void optional_regions_prepared(std::string_view rest, G1Record& record) {
  add_logged(record.old_regions, LogCursor(rest).count());
  record.old_prediction += LogCursor(rest).after("Total predicted time:").milliseconds().value_or(Seconds{});
}

void refinement_totals(std::string_view rest, G1Record& record) {
  LogCursor line(rest);
  record.refine_time = line.milliseconds();
  record.refined_cards = line.after("refined:").count();
  record.dirtied_cards = line.after("dirtied:").count();
}

// JDK 26. The sweep's time includes that in which it gave way to a safepoint.
void sweep_totals(std::string_view rest, G1Record& record) {
  refinement_totals(rest, record);
  record.dirtied_cards.reset();  // only those that a sweep has come across
  const Seconds yielded = LogCursor(rest).after("yield:").milliseconds().value_or(Seconds{});
  if (record.refine_time) record.refine_time = std::max(Seconds{}, *record.refine_time - yielded);
}

// Only JDK 26 gives a count here.
void dirtying_rate(std::string_view rest, G1Record& record) {
  if (const auto cards = LogCursor(rest).after(" dirtied ").count()) record.dirtied_cards = cards;
}

void refinement_goal(std::string_view rest, G1Record& record) {
  record.buffered_cards = LogCursor(rest).after("+").count();
}

template <auto kTotal>
void plab_use(std::string_view rest, G1Record& record) {
  add_logged(record.*kTotal, LogCursor(rest).after(" used:").bytes());
}

template <auto kTotal>
void direct_allocation(std::string_view rest, G1Record& record) {
  add_logged(record.*kTotal, LogCursor(rest).after("direct allocated:").bytes());
}

std::optional<G1Record::RegionChange> count_regions(std::string_view rest, G1Record& record) {
  LogCursor line(rest);
  const auto before = line.count();
  const auto after = line.skip("->") ? line.count() : std::nullopt;
  if (!before || !after) return std::nullopt;
  record.regions_in_use = bounded_count(static_cast<double>(record.regions_in_use + *before));
  return G1Record::RegionChange{*before, *after};
}

void eden_region_counts(std::string_view rest, G1Record& record) {
  if (const auto eden = count_regions(rest, record)) record.eden_regions = eden->before;
}

void survivor_region_counts(std::string_view rest, G1Record& record) {
  record.survivors = count_regions(rest, record);
  if (record.survivors) record.survivor_regions = record.survivors->before;
}

void old_region_counts(std::string_view rest, G1Record& record) { record.old = count_regions(rest, record); }

void other_region_counts(std::string_view rest, G1Record& record) { count_regions(rest, record); }

void workers_used(std::string_view rest, G1Record& record) {
  if (rest.ends_with("for evacuation")) record.workers = LogCursor(rest).count();
}

void to_space_exhausted(std::string_view /*rest*/, G1Record& record) { record.evacuation_failed = true; }

constexpr G1LineTable kNoteLines(std::to_array<G1Line>({
    {"Start choosing CSet", start_choosing},
    {"start choosing CSet", start_choosing},
    {"Added young regions", young_regions_chosen},
    {"Add young regions", young_regions_chosen},
    {"add young regions", young_regions_chosen},
    {"Finish choosing CSet", old_regions_chosen},
    {"finish choosing CSet", old_regions_chosen},
    {"Finish choosing collection set", candidates_added},
    {"Finish adding ", candidates_added},
    {"Prepared ", optional_regions_prepared},
    {"Total refinement: ", refinement_totals},
    {"Refinement: sweep: ", sweep_totals},
    {"Generate dirty cards rate: ", dirtying_rate},
    {"GC refinement: goal:", refinement_goal},
    {"Young PLAB allocation:", plab_use<&G1Record::young_plab_bytes>},
    {"Young other allocation:", direct_allocation<&G1Record::young_plab_bytes>},
    {"Old PLAB allocation:", plab_use<&G1Record::old_plab_bytes>},
    {"Old other allocation:", direct_allocation<&G1Record::old_plab_bytes>},
    {"Eden regions: ", eden_region_counts},
    {"Survivor regions: ", survivor_region_counts},
    {"Old regions: ", old_region_counts},
    {"Archive regions: ", other_region_counts},
    {"Humongous regions: ", other_region_counts},
    {"Using ", workers_used},
    {"To-space exhausted", to_space_exhausted},
}));

}  // namespace

const G1Line* match_g1_note(std::string_view& line) { return kNoteLines.match(line); }

}  // namespace jvmpulse
