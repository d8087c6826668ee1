#include "exporter/record/database.h"

#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "exporter/record/record_reader.h"

namespace jvmpulse {
namespace {

constexpr int kBusyMilliseconds = 500;
constexpr int kLongestSqlValue = 32 << 20;

Reason reason_of_disk_error(int error) {
  if (error == ENOSPC || error == EDQUOT || error == EFBIG) return Reason::kDiskFull;
  const bool is_refused = error == EROFS || error == EACCES || error == EPERM || error == ENOTDIR;
  return is_refused ? Reason::kDiskReadOnly : Reason::kReadError;
}

Reason reason_of_sqlite_error(int code, int error) {
  switch (code) {
    case SQLITE_ERROR:  // a table or a column is missing
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_TOOBIG:
      return Reason::kRecordDamaged;
    case SQLITE_FULL:
      return Reason::kDiskFull;
    case SQLITE_READONLY:
    case SQLITE_PERM:
      return Reason::kDiskReadOnly;
    default:
      return reason_of_disk_error(error);
  }
}

std::string sqlite_uri_of(const std::string& path, Database::Access access) {
  if (access == Database::Access::kInMemory) return ":memory:";
  std::string uri = path.starts_with('/') ? "file://" : "file:";
  for (const char letter : path) {
    const bool is_special = letter == '%' || letter == '?' || letter == '#';
    uri += is_special ? fmt::format("%{:02x}", static_cast<int>(letter)) : std::string(1, letter);
  }
  if (access != Database::Access::kReadAlone) return uri;
  // An immutable file's log would be ignored.
  return uri + (::access((path + "-wal").c_str(), F_OK) == 0 ? "?vfs=unix-none" : "?immutable=1");
}

}  // namespace

void throw_disk_error(int error, const std::string& path) {
  throw RecordError(reason_of_disk_error(error), path + ": " + std::generic_category().message(error));
}

void Statement::Finalize::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

void Statement::prepare(std::string_view sql) {
  sqlite3_stmt* prepared = nullptr;
  database_->check(sqlite3_prepare_v2(database_->connection_.get(), sql.data(), static_cast<int>(sql.size()),
                                      &prepared, nullptr));
  statement_.reset(prepared);
}

bool Statement::step() {
  const int code = sqlite3_step(statement_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) database_->check(code);
  return code == SQLITE_ROW;
}

void Statement::bind_integer(int place, std::int64_t value) {
  database_->check(sqlite3_bind_int64(statement_.get(), place, value));
}

void Statement::bind_real(int place, double value) {
  database_->check(sqlite3_bind_double(statement_.get(), place, value));
}

// A null pointer, as an empty view may hold, would bind NULL.
void Statement::bind_text(int place, std::string_view text) {
  database_->check(sqlite3_bind_text64(statement_.get(), place, text.empty() ? "" : text.data(), text.size(),
                                       SQLITE_TRANSIENT, SQLITE_UTF8));  // NOLINT(performance-no-int-to-ptr)
}

void Statement::bind(int place, Blob blob) {
  database_->check(sqlite3_bind_blob64(statement_.get(), place, blob.bytes.empty() ? "" : blob.bytes.data(),
                                       blob.bytes.size(),
                                       SQLITE_TRANSIENT));  // NOLINT(performance-no-int-to-ptr)
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

void Statement::read(int column, std::int64_t& value) const {
  value = sqlite3_column_int64(statement_.get(), column);
}

void Statement::read(int column, int& value) const { value = sqlite3_column_int(statement_.get(), column); }

void Statement::read(int column, double& value) const {
  value = sqlite3_column_double(statement_.get(), column);
}

void Statement::read(int column, std::string& bytes) const {
  const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  const auto size = static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column));
  bytes.assign(start == nullptr ? std::string_view() : std::string_view(start, size));
}

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }

Database::Database(std::string path, Access access) : path_(std::move(path)) {
  const bool writes = access == Access::kWrite || access == Access::kInMemory;
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(sqlite_uri_of(path_, access).c_str(), &opened,
                      SQLITE_OPEN_URI | (writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY), nullptr);
  connection_.reset(opened);
  check(code);
  sqlite3_busy_timeout(opened, kBusyMilliseconds);
  // A record may come from anyone.
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, kLongestSqlValue);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, writes ? 0 : 1, nullptr);
  // This keeps the log's index in memory, in place of a shared file.
  if (access == Access::kReadAlone) run("PRAGMA locking_mode = EXCLUSIVE");
  run("PRAGMA cache_size = -128; PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = ON");
}

void Database::run(const std::string& sql) const {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

int Database::changes() const { return sqlite3_changes(connection_.get()); }

void Database::check(int code) const {
  if (code == SQLITE_OK) return;
  const bool is_of_system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
  const int error = is_of_system ? sqlite3_system_errno(connection_.get()) : 0;
  throw RecordError(reason_of_sqlite_error(code, error),
                    fmt::format("{}: {}", path_,
                                error != 0 ? std::generic_category().message(error)
                                           : std::string(sqlite3_errmsg(connection_.get()))));
}

}  // namespace jvmpulse
