#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exporter/record/database.h"
#include "exporter/record/record_rows.h"

// The record's format: its tables, and how rows go into them and come out. See docs/development/record.md.
namespace jvmpulse {

inline constexpr int kRecordFormat = 1;

// How fine a chunk of history is.
enum class HistoryTier {
  kFine,
  kKeptFine,  // it led to an incident or an exit
  kMedium,
  kCoarse,
};

// False for an empty file. Throws RecordError for one that is no record, or a newer one.
bool has_record_tables(const Database& database);
void create_record_tables(const Database& database);

// In the caller's transaction.
void insert_rows(const Database& database, const RecordRows& rows);
void insert_chunk(const Database& database, const HistoryChunk& chunk, HistoryTier tier);

// Neither has its attachments.
std::vector<RecordedLife> select_lives(const Database& database, const RecordQuery& query);
std::vector<Incident> select_incidents(const Database& database, const RecordQuery& query);
std::vector<Attachment> select_attachments(const Database& database, const std::string& life);
// The lives that are not over, the incidents that are open, and all states.
RecordRows select_unfinished(const Database& database);

// Empty if it is damaged, or unpacks to more than any row has.
std::optional<std::string> unpack_blob(std::string_view gzipped);

}  // namespace jvmpulse
