#include "exporter/record/record_store.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/clock.h"
#include "exporter/record/record_tables.h"
#include "exporter/record/record_upkeep.h"

namespace jvmpulse {
namespace {

constexpr std::int64_t kLargestLogAllowance = std::int64_t{4} << 20;
constexpr std::int64_t kLogIndexBytes = std::int64_t{64} << 10;
// A larger one would hold up the start. Its damage shows when it is met.
constexpr std::int64_t kLargestFileChecked = std::int64_t{16} << 20;
constexpr Nanos kLongestWaitForRoom = std::chrono::seconds(1);

void check_whole_record(const Database& database) {
  if (database.value<std::string>("PRAGMA quick_check(1)") != "ok")
    throw RecordError(Reason::kRecordDamaged, database.path() + ": it fails SQLite's check");
}

}  // namespace

void RecordStore::check() const { check_whole_record(*database_); }

RecordStore::RecordStore(const RecordSettings& settings, const std::string& known_damage)
    : settings_(settings), folder_(settings.folder()) {
  std::string found = known_damage;
  try {
    if (found.empty()) {
      open();
      return;
    }
  } catch (const RecordError& error) {
    if (error.reason != Reason::kRecordDamaged) throw;
    found = error.what();
  }
  database_.reset();
  damage_ = fmt::format("{}; it was set aside as {}, and a new record was begun", found,
                        folder_.set_file_aside(settings_.max_bytes / 2));
  open();
}

void RecordStore::open() {
  // Read-only at first: to open a file for writing changes it, and it may be a newer release's.
  if (folder_.has_file()) {
    const Database look(folder_.file(), Database::Access::kReadAlone);
    if (has_record_tables(look) && folder_.bytes() - folder_.bytes_set_aside() <= kLargestFileChecked)
      check_whole_record(look);
  }
  folder_.claim_file();
  const Database& database = database_.emplace(folder_.file(), Database::Access::kWrite);
  // A commit writes whole pages, so small ones spare the disk. It is synced only with a checkpoint: that is
  // enough against a SIGKILL, and a power cut loses the last commits but leaves the file whole.
  if (!has_record_tables(database)) database.run("PRAGMA page_size = 1024; PRAGMA auto_vacuum = INCREMENTAL");
  database.run(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0; "
      "PRAGMA secure_delete = FAST");
  if (!has_record_tables(database)) create_record_tables(database);
  page_bytes_ = database.value<std::int64_t>("PRAGMA page_size").value_or(0);
  unfinished_ = select_unfinished(database);
}

// The log is emptied at a quarter of this, and a transaction adds half of it at most.
std::int64_t RecordStore::log_allowance() const {
  return std::min(kLargestLogAllowance, settings_.max_bytes / 4);
}

std::size_t RecordStore::batch_bytes() const { return static_cast<std::size_t>(log_allowance() / 16); }

std::int64_t RecordStore::room() const {
  return settings_.max_bytes - log_allowance() - kLogIndexBytes - folder_.bytes_set_aside();
}

std::int64_t RecordStore::pragma_in_bytes(const char* pages) const {
  return database_->value<std::int64_t>(fmt::format("PRAGMA {}", pages)).value_or(0) * page_bytes_;
}

template <typename Change>
bool RecordStore::in_transaction(Change change) {
  if (folder_.log_bytes() > log_allowance() / 4) {
    database_->run("PRAGMA wal_checkpoint(TRUNCATE)");
    if (folder_.log_bytes() > log_allowance() / 2)
      throw RecordError(Reason::kReadError, folder_.file() + ": another program keeps a transaction open");
  }
  database_->run("BEGIN IMMEDIATE");
  const bool has_changed = change(*database_);
  database_->run("COMMIT");
  return has_changed;
}

// It leaves room for the largest write, and once it has begun it frees a little more.
bool RecordStore::make_room() {
  const std::int64_t most = room() - log_allowance() / 2;
  const std::int64_t size = pragma_in_bytes("page_count");
  const std::int64_t used = size - pragma_in_bytes("freelist_count");
  is_making_room_ = used > (is_making_room_ ? most - log_allowance() / 8 : most);
  if (is_making_room_) {
    if (folder_.remove_file_set_aside(std::numeric_limits<double>::max())) return true;
    if (in_transaction([&](const Database& database) { return drop_least_worth(database, most); }))
      return true;
  }
  // Free pages are used again, so the file shrinks only when its limit has.
  if (size <= room() || used == size) return false;
  database_->run(fmt::format("PRAGMA incremental_vacuum({}); PRAGMA wal_checkpoint(TRUNCATE)",
                             log_allowance() / 8 / page_bytes_));
  return pragma_in_bytes("page_count") < size;
}

std::size_t RecordStore::write(RecordRows rows) {
  const auto largest = static_cast<std::size_t>(log_allowance() * 2 / 5);
  const std::size_t left_out =
      std::erase_if(rows.attachments,
                    [&](const auto& one) { return one.second->gzipped_json.size() > largest; }) +
      std::erase_if(rows.states, [&](const auto& one) { return one.second->bytes.size() > largest; });
  // Only a limit that was lowered takes longer, and an incident must not wait for that.
  const Nanos deadline = steady_now() + kLongestWaitForRoom;
  while (make_room() && steady_now() < deadline) {
  }
  in_transaction([&](const Database& database) {
    insert_rows(database, rows);
    return true;
  });
  return left_out;
}

bool RecordStore::keep_up(double now) {
  const double oldest = now - to_seconds(settings_.retention);
  return folder_.remove_file_set_aside(oldest) || in_transaction([&](const Database& database) {
           return drop_expired_rows(database, oldest) || coarsen_history(database, now);
         }) ||
         make_room();
}

}  // namespace jvmpulse
