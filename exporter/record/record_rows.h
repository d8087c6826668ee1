#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exporter/record/record_reader.h"

namespace jvmpulse {

struct StoredAttachment : Attachment {
  std::string gzipped_json;
};

// A stretch of one life's history.
struct HistoryChunk {
  std::string id;  // from the next two, which no other chunk has
  std::string life;
  double since = 0;
  double until = 0;
  std::string encoded;
};

struct StoredGap : RecordGap {
  std::string id;
};

// What jvmpulse goes on from after a restart. No reader sees it.
struct SavedState {
  std::string id;
  double saved = 0;
  std::string bytes;  // empty to delete it
};

// The ids of the states that a service's processes pass on begin with this. A life's state has the life's id.
inline constexpr std::string_view kServiceStatePrefix = "service/";

// Rows of the record in memory, by their ids. A copy shares them.
struct RecordRows {
  template <typename Row>
  using Table = std::map<std::string, std::shared_ptr<const Row>>;

  // Each takes the place of any with its id.
  void put(RecordedLife life);
  void put(Incident incident);
  void put(StoredAttachment attachment);
  void put(HistoryChunk chunk);
  void put(SavedState state);
  void put(RecordGap gap);
  void put(const RecordRows& newer);

  // Removes those that `others` has a version of.
  void remove_namesakes(const RecordRows& others);
  // Removes those that have not changed since `written` was copied.
  void remove_unchanged(const RecordRows& written);
  // The most urgent rows, which have at most `bytes` unless there is only one.
  RecordRows most_urgent(std::size_t bytes) const;
  // Drops large states, the oldest history, then attachments, and incidents last. Returns how many rows that
  // was.
  std::size_t trim_to(std::size_t bytes);

  bool empty() const;
  std::size_t bytes() const;

  Table<RecordedLife> lives;
  Table<Incident> incidents;
  Table<StoredGap> gaps;
  Table<SavedState> states;
  Table<HistoryChunk> history;
  Table<StoredAttachment> attachments;
};

// The same text gives the same id, in every release.
std::string record_id_of(std::string_view text);
std::string chunk_id_of(const std::string& life, double since);

}  // namespace jvmpulse
