#include "exporter/record/record_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace jvmpulse {
namespace {

constexpr std::size_t kRowOverhead = 192;
constexpr std::size_t kLargeState = 2048;

std::size_t bytes_in_row(const RecordedLife& life) {
  return sizeof life + kRowOverhead + (life.exit ? life.exit->evidence.size() : 0);
}
std::size_t bytes_in_row(const Incident& incident) {
  return sizeof incident + kRowOverhead + incident.first_evidence.size() + incident.evidence.size() +
         incident.remedy.size();
}
std::size_t bytes_in_row(const StoredGap& /*gap*/) { return kRowOverhead; }
std::size_t bytes_in_row(const SavedState& state) { return kRowOverhead + state.bytes.size(); }
std::size_t bytes_in_row(const HistoryChunk& chunk) { return kRowOverhead + chunk.encoded.size(); }
std::size_t bytes_in_row(const StoredAttachment& attachment) {
  return kRowOverhead + attachment.gzipped_json.size();
}

// The most urgent first.
template <typename Visit>
void for_each_table(Visit visit) {
  visit(&RecordRows::lives);
  visit(&RecordRows::incidents);
  visit(&RecordRows::gaps);
  visit(&RecordRows::states);
  visit(&RecordRows::history);
  visit(&RecordRows::attachments);
}

template <typename Row>
void put_row(RecordRows::Table<Row>& table, Row row) {
  auto& place = table[row.id];
  place = std::make_shared<const Row>(std::move(row));
}

// Drops rows while there is an `excess` of bytes. Those that `time_of` gives no time stay.
template <typename Row, typename TimeOf>
std::size_t drop_oldest_rows(RecordRows::Table<Row>& table, std::size_t& excess, TimeOf time_of) {
  if (excess == 0) return 0;
  std::vector<std::pair<double, std::shared_ptr<const Row>>> by_age;
  for (const auto& [id, row] : table) {
    if (const std::optional<double> time = time_of(*row)) by_age.emplace_back(*time, row);
  }
  std::ranges::stable_sort(by_age, {}, [](const auto& entry) { return entry.first; });
  std::size_t dropped = 0;
  for (; dropped < by_age.size() && excess > 0; ++dropped) {
    excess -= std::min(excess, bytes_in_row(*by_age[dropped].second));
    table.erase(by_age[dropped].second->id);
  }
  return dropped;
}

}  // namespace

void RecordRows::put(RecordedLife life) { put_row(lives, std::move(life)); }
void RecordRows::put(Incident incident) { put_row(incidents, std::move(incident)); }
void RecordRows::put(StoredAttachment attachment) { put_row(attachments, std::move(attachment)); }
void RecordRows::put(HistoryChunk chunk) { put_row(history, std::move(chunk)); }
void RecordRows::put(RecordGap gap) { put_row(gaps, StoredGap{gap, std::to_string(gap.until)}); }
void RecordRows::put(SavedState state) { put_row(states, std::move(state)); }

void RecordRows::put(const RecordRows& newer) {
  for_each_table([&](auto table) {
    for (const auto& [id, row] : newer.*table) (this->*table)[id] = row;
  });
}

void RecordRows::remove_namesakes(const RecordRows& others) {
  for_each_table([&](auto table) {
    for (const auto& [id, row] : others.*table) (this->*table).erase(id);
  });
}

void RecordRows::remove_unchanged(const RecordRows& written) {
  for_each_table([&](auto table) {
    for (const auto& [id, row] : written.*table) {
      const auto found = (this->*table).find(id);
      if (found != (this->*table).end() && found->second == row) (this->*table).erase(found);
    }
  });
}

RecordRows RecordRows::most_urgent(std::size_t bytes) const {
  RecordRows chosen;
  std::size_t taken = 0;
  for_each_table([&](auto table) {
    for (const auto& [id, row] : this->*table) {
      const bool is_first = taken == 0;
      taken += bytes_in_row(*row);
      if (taken > bytes && !is_first) return;
      (chosen.*table).emplace(id, row);
    }
  });
  return chosen;
}

std::size_t RecordRows::trim_to(std::size_t bytes) {
  const std::size_t used = this->bytes();
  // More than it must, so that it need not be done for each new row.
  std::size_t excess = used > bytes ? used - bytes + bytes / 8 : 0;
  const auto has_incident = [&](const RecordedLife& life) {
    return std::ranges::any_of(incidents, [&](const auto& entry) { return entry.second->life == life.id; });
  };
  const auto if_uneventful = [&](const RecordedLife& life) {
    const bool ended_well = life.is_over && (!life.exit || life.exit->reason == ExitReason::kOrderly);
    return ended_well && !has_incident(life) ? std::optional(life.last_seen) : std::nullopt;
  };
  // A life's state is saved again as soon as the disk is back.
  std::size_t dropped = drop_oldest_rows(states, excess, [](const SavedState& state) {
    return state.bytes.size() > kLargeState ? std::optional(state.saved) : std::nullopt;
  });
  // A flood of short jobs must not take the room of all the charts.
  if (lives.size() * kRowOverhead > bytes / 16) dropped += drop_oldest_rows(lives, excess, if_uneventful);
  dropped += drop_oldest_rows(history, excess, [](const HistoryChunk& chunk) { return chunk.until; });
  dropped += drop_oldest_rows(states, excess, [](const SavedState& state) { return state.saved; });
  dropped += drop_oldest_rows(attachments, excess, [](const Attachment& one) { return one.taken; });
  dropped += drop_oldest_rows(lives, excess, if_uneventful);
  dropped += drop_oldest_rows(incidents, excess, [](const Incident& incident) { return incident.last_seen; });
  return dropped + drop_oldest_rows(lives, excess, [](const RecordedLife& life) { return life.last_seen; });
}

bool RecordRows::empty() const {
  bool is_empty = true;
  for_each_table([&](auto table) { is_empty = is_empty && (this->*table).empty(); });
  return is_empty;
}

std::size_t RecordRows::bytes() const {
  std::size_t sum = 0;
  for_each_table([&](auto table) {
    for (const auto& [id, row] : this->*table) sum += bytes_in_row(*row);
  });
  return sum;
}

// FNV-1a, and MurmurHash3's last step so that like texts give unlike ids.
std::string record_id_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  hash = (hash ^ (hash >> 33)) * 0xff51afd7ed558ccd;
  return fmt::format("{:012x}", hash >> 16);
}

std::string chunk_id_of(const std::string& life, double since) { return fmt::format("{}@{}", life, since); }

}  // namespace jvmpulse
