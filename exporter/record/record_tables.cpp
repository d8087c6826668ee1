#include "exporter/record/record_tables.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <new>

#include "exporter/http/gzip.h"

namespace jvmpulse {
namespace {

constexpr int kRecordApplicationId = 0x4a564d50;  // "JVMP"
constexpr std::size_t kLargestUnpackedBlob = std::size_t{16} << 20;

constexpr const char* kRecordSchema = R"(
CREATE TABLE lives(
  id TEXT PRIMARY KEY, target TEXT NOT NULL, pid INTEGER,
  service TEXT, namespace TEXT, pod TEXT, container TEXT, pod_uid TEXT, container_id TEXT,
  vm TEXT, version TEXT, gc TEXT,
  started REAL, first_seen REAL NOT NULL, last_seen REAL NOT NULL,
  ended REAL, exit_reason TEXT, exit_evidence TEXT, exit_was_seen INTEGER);
CREATE TABLE incidents(
  id TEXT PRIMARY KEY, life TEXT NOT NULL, target TEXT NOT NULL, finding TEXT NOT NULL, severity TEXT NOT NULL,
  opened REAL NOT NULL, last_seen REAL NOT NULL, closed REAL, closed_by TEXT, episodes INTEGER,
  title TEXT, subject TEXT, first_evidence TEXT, evidence TEXT, remedy TEXT);
CREATE INDEX incidents_of_life ON incidents(life, opened);
CREATE INDEX incidents_by_time ON incidents(opened);
CREATE TABLE attachments(
  id TEXT PRIMARY KEY, life TEXT NOT NULL, kind TEXT NOT NULL, taken REAL NOT NULL, json BLOB NOT NULL);
CREATE INDEX attachments_of_life ON attachments(life, taken);
CREATE TABLE history(
  life TEXT NOT NULL, since REAL NOT NULL, until REAL NOT NULL, tier INTEGER NOT NULL, steps BLOB NOT NULL,
  UNIQUE(life, since));
CREATE INDEX history_by_age ON history(tier, until);
CREATE TABLE gaps(since REAL NOT NULL, until REAL NOT NULL UNIQUE);
CREATE TABLE states(id TEXT PRIMARY KEY, saved REAL NOT NULL, bytes BLOB NOT NULL);
)";

// `last` also stands for a name that is not known.
template <typename Enum>
Enum enum_named(std::string_view name, Enum last) {
  for (int number = 0; number < static_cast<int>(last); ++number) {
    if (name_of(static_cast<Enum>(number)) == name) return static_cast<Enum>(number);
  }
  return last;
}

std::int64_t sql_limit_of(const RecordQuery& query) {
  return static_cast<std::int64_t>(std::min<std::size_t>(query.limit, std::numeric_limits<int>::max()));
}

// Without the condition where there is no value, so that an index serves where there is one.
std::string if_given(std::string_view column, int place, const std::string& value) {
  return fmt::format("{} = ?{}", value.empty() ? "''" : column, place);
}

void insert_life(const Database& database, const RecordedLife& life) {
  const TargetLabels& labels = life.labels;
  const auto& exit = life.exit;
  const auto ended = exit ? exit->time : life.last_seen;
  database.change(
      "INSERT INTO lives VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT(id) DO UPDATE SET target = ?2, service = ?4, vm = ?10, version = ?11, gc = ?12, "
      "started = ?13, first_seen = min(first_seen, ?14), last_seen = ?15, ended = ?16, exit_reason = ?17, "
      "exit_evidence = ?18, exit_was_seen = ?19",
      life.id, life.target, life.pid, labels.service, labels.pod_namespace, labels.pod, labels.container,
      labels.pod_uid, labels.container_id, life.vm, life.version, life.gc, life.started, life.first_seen,
      life.last_seen, life.is_over ? std::optional(ended) : std::nullopt,
      exit ? std::optional(name_of(exit->reason)) : std::nullopt,
      exit ? std::optional(exit->evidence) : std::nullopt,
      exit ? std::optional(exit->was_seen) : std::nullopt);
}

// A life takes the name of the one that it replaces.
void rename_incidents(const Database& database, const RecordedLife& life) {
  database.change("UPDATE incidents SET target = ?2 WHERE life = ?1 AND target != ?2", life.id, life.target);
}

void insert_incident(const Database& database, const Incident& one) {
  database.change(
      "INSERT INTO incidents VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT(id) DO UPDATE SET target = ?3, severity = ?5, last_seen = ?7, closed = ?8, closed_by = "
      "?9, "
      "episodes = ?10, subject = ?12, evidence = ?14, remedy = ?15",
      one.id, one.life, one.target, one.finding, name_of(one.severity), one.opened, one.last_seen, one.closed,
      one.closed ? std::optional(name_of(one.end)) : std::nullopt, one.episodes, one.title, one.subject,
      one.first_evidence, one.evidence, one.remedy);
}

void insert_state(const Database& database, const SavedState& state) {
  if (state.bytes.empty()) {
    database.change("DELETE FROM states WHERE id = ?", state.id);
    return;
  }
  database.change("INSERT INTO states VALUES(?, ?, ?) ON CONFLICT(id) DO UPDATE SET saved = ?2, bytes = ?3",
                  state.id, state.saved, Blob{gzip(state.bytes)});
}

}  // namespace

std::string_view name_of(AttachmentKind kind) {
  constexpr std::array<std::string_view, kAttachmentKindCount> kNames{"stacks", "profile", "memory"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(IncidentEnd end) {
  constexpr std::array<std::string_view, 3> kNames{"cleared", "exit", "unwatched"};
  return kNames.at(static_cast<std::size_t>(end));
}

bool has_record_tables(const Database& database) {
  const int format = database.value<int>("PRAGMA user_version").value_or(0);
  if (format > kRecordFormat) {
    throw RecordError(Reason::kRecordTooNew,
                      fmt::format("{} has format {}, and this jvmpulse knows only format {}", database.path(),
                                  format, kRecordFormat));
  }
  if (format == 0 && database.value<int>("SELECT count(*) FROM sqlite_master") == 0) return false;
  if (format != kRecordFormat || database.value<int>("PRAGMA application_id") != kRecordApplicationId)
    throw RecordError(Reason::kRecordDamaged, database.path() + ": not a record of jvmpulse");
  return true;
}

void create_record_tables(const Database& database) {
  database.run(fmt::format("BEGIN; {} PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                           kRecordSchema, kRecordApplicationId, kRecordFormat));
}

void insert_rows(const Database& database, const RecordRows& rows) {
  for (const auto& [id, life] : rows.lives) insert_life(database, *life);
  for (const auto& [id, incident] : rows.incidents) insert_incident(database, *incident);
  for (const auto& [id, life] : rows.lives) rename_incidents(database, *life);
  for (const auto& [id, gap] : rows.gaps)
    database.change("INSERT OR REPLACE INTO gaps VALUES(?, ?)", gap->since, gap->until);
  for (const auto& [id, state] : rows.states) insert_state(database, *state);
  for (const auto& [id, chunk] : rows.history) insert_chunk(database, *chunk, HistoryTier::kFine);
  for (const auto& [id, one] : rows.attachments) {
    database.change("INSERT OR REPLACE INTO attachments VALUES(?, ?, ?, ?, ?)", id, one->life,
                    name_of(one->kind), one->taken, Blob{one->gzipped_json});
  }
}

void insert_chunk(const Database& database, const HistoryChunk& chunk, HistoryTier tier) {
  database.change("INSERT OR REPLACE INTO history VALUES(?, ?, ?, ?, ?)", chunk.life, chunk.since,
                  chunk.until, static_cast<int>(tier), Blob{gzip(chunk.encoded)});
}

std::vector<RecordedLife> select_lives(const Database& database, const RecordQuery& query) {
  Statement rows(database,
                 fmt::format("SELECT * FROM lives WHERE {} AND {} AND (ended IS NULL OR ended >= ?3) "
                             "AND first_seen <= ?4 ORDER BY last_seen DESC LIMIT ?5",
                             if_given("target", 1, query.target), if_given("id", 2, query.life)),
                 query.target, query.life, query.since, query.until, sql_limit_of(query));
  std::vector<RecordedLife> lives;
  for (;;) {
    RecordedLife life;
    TargetLabels& labels = life.labels;
    std::optional<double> ended;
    std::optional<std::string> reason;
    std::string evidence;
    int was_seen = 0;
    if (!rows.next(life.id, life.target, life.pid, labels.service, labels.pod_namespace, labels.pod,
                   labels.container, labels.pod_uid, labels.container_id, life.vm, life.version, life.gc,
                   life.started, life.first_seen, life.last_seen, ended, reason, evidence, was_seen))
      return lives;
    life.is_over = ended.has_value();
    if (ended && reason) {
      life.exit = {.time = *ended,
                   .reason = enum_named(*reason, ExitReason::kUnknown),
                   .evidence = std::move(evidence),
                   .was_seen = was_seen != 0};
    }
    lives.push_back(std::move(life));
  }
}

std::vector<Incident> select_incidents(const Database& database, const RecordQuery& query) {
  Statement rows(
      database,
      fmt::format("SELECT * FROM incidents WHERE {} AND {} AND {} AND (closed IS NULL OR closed >= ?4) "
                  "AND opened <= ?5 ORDER BY opened DESC LIMIT ?6",
                  if_given("target", 1, query.target), if_given("life", 2, query.life),
                  if_given("id", 3, query.incident)),
      query.target, query.life, query.incident, query.since, query.until, sql_limit_of(query));
  std::vector<Incident> incidents;
  for (;;) {
    Incident one;
    std::string severity;
    std::string end;
    if (!rows.next(one.id, one.life, one.target, one.finding, severity, one.opened, one.last_seen, one.closed,
                   end, one.episodes, one.title, one.subject, one.first_evidence, one.evidence, one.remedy))
      return incidents;
    one.severity = enum_named(severity, Severity::kInfo);
    if (one.closed) one.end = enum_named(end, IncidentEnd::kUnwatched);
    incidents.push_back(std::move(one));
  }
}

std::vector<Attachment> select_attachments(const Database& database, const std::string& life) {
  Statement rows(database, "SELECT id, kind, taken FROM attachments WHERE life = ?", life);
  std::vector<Attachment> attachments;
  Attachment one{.life = life};
  for (std::string kind; rows.next(one.id, kind, one.taken);) {
    one.kind = enum_named(kind, AttachmentKind::kMemory);
    if (name_of(one.kind) == kind) attachments.push_back(one);
  }
  return attachments;
}

RecordRows select_unfinished(const Database& database) {
  RecordRows unfinished;
  const RecordQuery lasting{.since = std::numeric_limits<double>::max()};
  for (RecordedLife& life : select_lives(database, lasting)) unfinished.put(std::move(life));
  for (Incident& incident : select_incidents(database, lasting)) unfinished.put(std::move(incident));
  Statement states(database, "SELECT id, saved, bytes FROM states");
  for (SavedState state; states.next(state.id, state.saved, state.bytes);) {
    if (auto bytes = unpack_blob(state.bytes))
      unfinished.put(SavedState{state.id, state.saved, std::move(*bytes)});
  }
  return unfinished;
}

std::optional<std::string> unpack_blob(std::string_view gzipped) {
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> end(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(gzipped.data()));  // it is only read
  stream.avail_in = static_cast<uInt>(gzipped.size());
  std::string bytes;
  std::array<char, 16384> piece;
  for (int code = Z_OK; code != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    code = inflate(&stream, Z_NO_FLUSH);
    bytes.append(piece.data(), piece.size() - stream.avail_out);
    if ((code != Z_OK && code != Z_STREAM_END) || bytes.size() > kLargestUnpackedBlob) return std::nullopt;
  }
  return bytes;
}

}  // namespace jvmpulse
