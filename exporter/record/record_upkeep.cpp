#include "exporter/record/record_upkeep.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "exporter/record/history_merger.h"
#include "exporter/record/record_tables.h"

namespace jvmpulse {
namespace {

constexpr int kRowsDroppedAtOnce = 16;
constexpr int kMostShortJobs = 2000;
constexpr int kShortJobsWhenFull = 100;
constexpr int kMostGaps = 1000;
constexpr int kMostServiceStates = 512;

// In seconds.
struct Coarsening {
  HistoryTier from;
  HistoryTier to;
  double age;
  double step;
  double chunk_length;
};
constexpr std::array<Coarsening, 2> kCoarsenings{{
    {.from = HistoryTier::kFine,
     .to = HistoryTier::kMedium,
     .age = 6 * 3600,
     .step = 30,
     .chunk_length = 3600},
    {.from = HistoryTier::kMedium,
     .to = HistoryTier::kCoarse,
     .age = 7 * 86400,
     .step = 300,
     .chunk_length = 6 * 3600},
}};

// A chunk from ten minutes before an incident or an exit to two minutes after.
constexpr const char* kLedToSomething =
    "(EXISTS(SELECT 1 FROM incidents WHERE life = history.life AND severity != 'info' "
    "AND opened BETWEEN history.since - 120 AND history.until + 600) "
    "OR EXISTS(SELECT 1 FROM lives WHERE id = history.life AND exit_reason IS NOT NULL "
    "AND last_seen <= history.until + 600))";
constexpr const char* kEndedWithoutIncident =
    "ended IS NOT NULL AND NOT EXISTS(SELECT 1 FROM incidents WHERE life = lives.id)";
constexpr const char* kEndedWell = "coalesce(exit_reason, 'orderly') = 'orderly'";

// `choice` follows WHERE, and has the order.
template <typename... Values>
bool drop_some(const Database& database, std::string_view table, std::string_view choice, int most,
               const Values&... values) {
  return database.change(
             fmt::format("DELETE FROM {0} WHERE rowid IN (SELECT rowid FROM {0} WHERE {1} LIMIT {2})", table,
                         choice, most),
             values...) > 0;
}

// With all that is theirs, but for their `spared` first.
template <typename... Values>
bool drop_lives(const Database& database, const std::string& choice, int spared, const Values&... values) {
  std::vector<std::string> ids;
  {
    Statement rows(
        database,
        fmt::format("SELECT id FROM lives WHERE {} LIMIT {} OFFSET {}", choice, kRowsDroppedAtOnce, spared),
        values...);
    for (std::string id; rows.next(id);) ids.push_back(id);
  }
  // A long life's history goes piece by piece, to keep the log short.
  for (const std::string& id : ids) {
    if (drop_some(database, "history", "life = ?", kRowsDroppedAtOnce, id) &&
        database.value<int>("SELECT 1 FROM history WHERE life = ?", id))
      return true;
    database.change("DELETE FROM attachments WHERE life = ?", id);
    database.change("DELETE FROM states WHERE id = ?", id);
    database.change("DELETE FROM lives WHERE id = ?", id);
  }
  return !ids.empty();
}

bool drop_short_jobs(const Database& database, int spared) {
  return drop_lives(database,
                    fmt::format("ended - first_seen < 300 AND {} AND {} ORDER BY ended DESC", kEndedWell,
                                kEndedWithoutIncident),
                    spared);
}

bool drop_history_of(const Database& database, HistoryTier tier, const std::string& condition) {
  return drop_some(database, "history", fmt::format("tier = ? AND {} ORDER BY until", condition), 4,
                   static_cast<int>(tier));
}

bool drop_oldest_attachment(const Database& database) {
  return drop_some(database, "attachments", "1 ORDER BY rowid", 1);
}

// An exit that was not orderly counts as an incident.
bool drop_oldest_incidents(const Database& database) {
  const double oldest =
      database.value<double>("SELECT opened FROM incidents WHERE closed IS NOT NULL ORDER BY opened")
          .value_or(std::numeric_limits<double>::max());
  return drop_lives(database, fmt::format("ended < ? AND {} ORDER BY ended", kEndedWithoutIncident), 0,
                    oldest) ||
         drop_some(database, "incidents", "closed IS NOT NULL ORDER BY opened", 4);
}

bool coarsen_one(const Database& database, const Coarsening& rule, double now) {
  const int tier = static_cast<int>(rule.from);
  const double due = std::floor((now - rule.age) / rule.chunk_length) * rule.chunk_length;
  HistoryChunk joined{.since = std::numeric_limits<double>::max()};
  if (!Statement(database, "SELECT life, until FROM history WHERE tier = ? AND until < ? ORDER BY until",
                 tier, due)
           .next(joined.life, joined.until))
    return false;
  // By the index of the life, which has far fewer chunks than the tier.
  const std::string chosen = "+tier = ?1 AND life = ?2 AND since < ?3 AND until < ?3";
  const double end = (std::floor(joined.until / rule.chunk_length) + 1) * rule.chunk_length;
  int moved = 0;
  if (rule.from == HistoryTier::kFine) {
    moved =
        database.change(fmt::format("UPDATE history SET tier = ?4 WHERE {} AND {}", chosen, kLedToSomething),
                        tier, joined.life, end, static_cast<int>(HistoryTier::kKeptFine));
  }
  HistoryMerger merger(rule.step);
  {
    Statement chunks(database, "SELECT since, until, steps FROM history WHERE " + chosen, tier, joined.life,
                     end);
    double since = 0;
    double until = 0;
    for (std::string gzipped; chunks.next(since, until, gzipped);) {
      joined.since = std::min(joined.since, since);
      joined.until = std::max(joined.until, until);
      if (const auto part = decode_history(unpack_blob(gzipped).value_or("")))
        merger.add(*part, 0, std::numeric_limits<double>::max());
    }
  }
  moved += database.change("DELETE FROM history WHERE " + chosen, tier, joined.life, end);
  if (RecordedHistory history = merger.merged(); !history.empty()) {
    joined.encoded = encode_history(std::move(history));
    insert_chunk(database, joined, rule.to);
  }
  return moved > 0;
}

}  // namespace

bool drop_expired_rows(const Database& database, double time) {
  database.change(
      "DELETE FROM gaps WHERE until < ? OR until <= (SELECT until FROM gaps ORDER BY until DESC LIMIT 1 "
      "OFFSET ?)",
      time, kMostGaps);
  const std::string of_services = fmt::format("id GLOB '{}*'", kServiceStatePrefix);
  return drop_some(database, "history", "tier IN (0, 1, 2, 3) AND until < ?", kRowsDroppedAtOnce, time) ||
         drop_some(database, "attachments", "taken < ?", 1, time) ||
         drop_some(database, "incidents", "opened < ?1 AND closed < ?1", kRowsDroppedAtOnce, time) ||
         drop_lives(database, "ended < ?", 0, time) || drop_short_jobs(database, kMostShortJobs) ||
         drop_some(database, "states", of_services + " AND saved < ?", kRowsDroppedAtOnce, time) ||
         drop_some(database, "states",
                   fmt::format("{0} AND (SELECT count(*) FROM states WHERE {0}) > {1} ORDER BY saved",
                               of_services, kMostServiceStates),
                   kRowsDroppedAtOnce);
}

bool coarsen_history(const Database& database, double now) {
  return std::ranges::any_of(kCoarsenings,
                             [&](const Coarsening& rule) { return coarsen_one(database, rule, now); });
}

bool drop_least_worth(const Database& database, std::int64_t room) {
  // Or else a finding that flaps would leave no room for any chart.
  const bool has_many_attachments =
      database.value<std::int64_t>("SELECT sum(length(json)) FROM attachments") > room / 2;
  return drop_short_jobs(database, kShortJobsWhenFull) ||
         (has_many_attachments && drop_oldest_attachment(database)) ||
         drop_history_of(database, HistoryTier::kCoarse, "1") ||
         drop_history_of(database, HistoryTier::kMedium, "1") ||
         drop_history_of(database, HistoryTier::kFine, fmt::format("NOT {}", kLedToSomething)) ||
         drop_history_of(database, HistoryTier::kKeptFine, "1") ||
         drop_history_of(database, HistoryTier::kFine, "1") ||
         drop_lives(database, fmt::format("{} AND {} ORDER BY ended", kEndedWell, kEndedWithoutIncident),
                    0) ||
         drop_oldest_attachment(database) ||
         drop_some(database, "states", "(SELECT sum(length(bytes)) FROM states) > ? ORDER BY saved", 1,
                   room / 2) ||
         drop_oldest_incidents(database);
}

}  // namespace jvmpulse
