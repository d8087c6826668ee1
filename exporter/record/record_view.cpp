#include "exporter/record/record_view.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "exporter/record/history_merger.h"
#include "exporter/record/record_tables.h"

namespace jvmpulse {
namespace {

bool is_any_or(const std::string& wanted, const std::string& value) {
  return wanted.empty() || wanted == value;
}

bool fits_query(const RecordedLife& life, const RecordQuery& query) {
  const double ended = life.exit ? life.exit->time : life.last_seen;
  return is_any_or(query.target, life.target) && is_any_or(query.life, life.id) &&
         (!life.is_over || ended >= query.since) && life.first_seen <= query.until;
}

bool fits_query(const Incident& incident, const RecordQuery& query) {
  return is_any_or(query.target, incident.target) && is_any_or(query.life, incident.life) &&
         is_any_or(query.incident, incident.id) && incident.closed.value_or(query.since) >= query.since &&
         incident.opened <= query.until;
}

template <typename Row>
std::vector<Row> overlaid(std::vector<Row> rows, const RecordRows::Table<Row>& newer,
                          const RecordQuery& query, double Row::*time) {
  std::erase_if(rows, [&](const Row& row) { return newer.contains(row.id); });
  for (const auto& [id, row] : newer) {
    if (fits_query(*row, query)) rows.push_back(*row);
  }
  std::ranges::sort(rows, [&](const Row& one, const Row& other) {
    return one.*time != other.*time ? one.*time > other.*time : one.id < other.id;
  });
  if (rows.size() > query.limit) rows.resize(query.limit);
  return rows;
}

std::vector<Attachment> attachments_for(const Incident& incident, const std::vector<Attachment>& all) {
  std::array<const Attachment*, kAttachmentKindCount> at_opening{};
  std::array<const Attachment*, kAttachmentKindCount> last{};
  const auto distance = [&](const Attachment& one) { return std::abs(one.taken - incident.opened); };
  for (const Attachment& one : all) {
    if (one.taken < incident.opened - lead_of(one.kind) || one.taken > incident.closed.value_or(one.taken))
      continue;
    const auto kind = static_cast<std::size_t>(one.kind);
    if (at_opening[kind] == nullptr || distance(one) < distance(*at_opening[kind])) at_opening[kind] = &one;
    last[kind] = &one;
  }
  std::vector<Attachment> chosen;
  for (const Attachment& one : all) {
    const auto kind = static_cast<std::size_t>(one.kind);
    if (&one == at_opening[kind] || &one == last[kind]) chosen.push_back(one);
  }
  return chosen;
}

std::vector<Attachment> last_of_each_kind(std::vector<Attachment> all) {
  std::array<std::string, kAttachmentKindCount> last;
  for (const Attachment& one : all) last[static_cast<std::size_t>(one.kind)] = one.id;
  std::erase_if(all,
                [&](const Attachment& one) { return one.id != last[static_cast<std::size_t>(one.kind)]; });
  return all;
}

// A whole number of the stored steps, so that each step has as many samples as the next.
double fitting_history_step(double seconds, std::size_t most_steps) {
  constexpr std::array<double, 12> kSteps{2, 4, 6, 10, 20, 30, 60, 120, 180, 300, 600, 900};
  constexpr double kLongUnit = 1800;
  const double least = seconds / static_cast<double>(std::max<std::size_t>(most_steps, 1));
  const auto* step = std::lower_bound(kSteps.begin(), kSteps.end(), least);
  return step != kSteps.end() ? *step : std::ceil(least / kLongUnit) * kLongUnit;
}

void widen_extent(RecordExtent& extent, std::optional<double> oldest, std::optional<double> newest) {
  if (oldest) extent.oldest = std::min(*oldest, extent.oldest.value_or(*oldest));
  if (newest) extent.newest = std::max(*newest, extent.newest.value_or(*newest));
}

template <typename... Values>
void widen_extent_by(RecordExtent& extent, const Database* file, std::string_view sql,
                     const Values&... values) {
  std::optional<double> oldest;
  std::optional<double> newest;
  if (file != nullptr) Statement(*file, sql, values...).next(oldest, newest);
  widen_extent(extent, oldest, newest);
}

}  // namespace

// A life may be far older than all that is left of it.
RecordExtent RecordView::extent() const {
  RecordExtent extent;
  widen_extent_by(extent, file_, "SELECT min(last_seen), max(coalesce(ended, last_seen)) FROM lives");
  widen_extent_by(extent, file_, "SELECT min(opened), max(opened) FROM incidents");
  widen_extent_by(extent, file_, "SELECT min(since), max(since) FROM history");
  for (const auto& [id, life] : memory_.lives)
    widen_extent(extent, life->last_seen, life->exit ? life->exit->time : life->last_seen);
  for (const auto& [id, incident] : memory_.incidents)
    widen_extent(extent, incident->opened, incident->opened);
  for (const auto& [id, chunk] : memory_.history) widen_extent(extent, chunk->since, chunk->until);
  std::map<double, double> gaps;  // by their ends
  if (file_ != nullptr) {
    Statement rows(*file_, "SELECT since, until FROM gaps");
    for (RecordGap gap; rows.next(gap.since, gap.until);) gaps[gap.until] = gap.since;
  }
  for (const auto& [id, gap] : memory_.gaps) gaps[gap->until] = gap->since;
  for (const auto& [until, since] : gaps) extent.gaps.push_back({since, until});
  return extent;
}

std::vector<RecordedLife> RecordView::bare_lives(const RecordQuery& query) const {
  return overlaid(file_ != nullptr ? select_lives(*file_, query) : std::vector<RecordedLife>(), memory_.lives,
                  query, &RecordedLife::last_seen);
}

std::vector<RecordedLife> RecordView::lives(const RecordQuery& query) const {
  std::vector<RecordedLife> found = bare_lives(query);
  for (RecordedLife& life : found) {
    if (life.exit) life.exit->attachments = last_of_each_kind(attachments_of(life.id));
  }
  return found;
}

std::vector<Incident> RecordView::incidents(const RecordQuery& query) const {
  std::vector<Incident> found =
      overlaid(file_ != nullptr ? select_incidents(*file_, query) : std::vector<Incident>(),
               memory_.incidents, query, &Incident::opened);
  std::map<std::string, std::vector<Attachment>> by_life;
  for (Incident& incident : found) {
    const auto [entry, is_new] = by_life.try_emplace(incident.life);
    if (is_new) entry->second = attachments_of(incident.life);
    incident.attachments = attachments_for(incident, entry->second);
  }
  return found;
}

std::vector<Attachment> RecordView::attachments_of(const std::string& life) const {
  std::vector<Attachment> all =
      file_ != nullptr ? select_attachments(*file_, life) : std::vector<Attachment>();
  std::erase_if(all, [&](const Attachment& one) { return memory_.attachments.contains(one.id); });
  for (const auto& [id, stored] : memory_.attachments) {
    if (stored->life == life) all.push_back({id, life, stored->kind, stored->taken});
  }
  std::ranges::stable_sort(all, {}, &Attachment::taken);
  return all;
}

std::optional<std::string> RecordView::attachment(const std::string& id) const {
  if (const auto found = memory_.attachments.find(id); found != memory_.attachments.end())
    return unpack_blob(found->second->gzipped_json);
  if (file_ == nullptr) return std::nullopt;
  const auto gzipped = file_->value<std::string>("SELECT json FROM attachments WHERE id = ?", id);
  return gzipped ? unpack_blob(*gzipped) : std::nullopt;
}

RecordedHistory RecordView::history(const RecordQuery& query, std::size_t most_steps) const {
  const std::string of_life = " FROM history WHERE life = ? AND until >= ? AND since <= ?";
  const std::vector<RecordedLife> owners = bare_lives(query);
  std::vector<const HistoryChunk*> in_memory;
  RecordExtent covered;
  for (const auto& [id, chunk] : memory_.history) {
    if (chunk->until < query.since || chunk->since > query.until) continue;
    if (std::ranges::find(owners, chunk->life, &RecordedLife::id) == owners.end()) continue;
    in_memory.push_back(chunk.get());
    widen_extent(covered, chunk->since, chunk->until);
  }
  for (const RecordedLife& life : owners)
    widen_extent_by(covered, file_, "SELECT min(since), max(until)" + of_life, life.id, query.since,
                    query.until);
  const double seconds =
      std::min(query.until, covered.newest.value_or(0)) - std::max(query.since, covered.oldest.value_or(0));

  HistoryMerger merger(fitting_history_step(seconds, most_steps));
  const auto add = [&](std::string_view encoded) {
    if (const auto part = decode_history(encoded)) merger.add(*part, query.since, query.until);
  };
  for (const RecordedLife& life : owners) {
    if (file_ == nullptr) break;
    Statement chunks(*file_, "SELECT since, steps" + of_life, life.id, query.since, query.until);
    double since = 0;
    for (std::string gzipped; chunks.next(since, gzipped);) {
      if (!memory_.history.contains(chunk_id_of(life.id, since))) add(unpack_blob(gzipped).value_or(""));
    }
  }
  for (const HistoryChunk* chunk : in_memory) add(chunk->encoded);
  return merger.merged();
}

}  // namespace jvmpulse
