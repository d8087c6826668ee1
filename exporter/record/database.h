#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

struct sqlite3;
struct sqlite3_stmt;

// SQLite, with errors as RecordError.
namespace jvmpulse {

struct Blob {
  std::string_view bytes;
};

class Database;

class Statement {
 public:
  template <typename... Values>
  Statement(const Database& database, std::string_view sql, const Values&... values) : database_(&database) {
    prepare(sql);
    [[maybe_unused]] int place = 0;
    (bind(++place, values), ...);
  }

  // Reads the next row's columns into `values`. False if there is none.
  template <typename... Values>
  bool next(Values&... values) {
    if (!step()) return false;
    [[maybe_unused]] int column = 0;
    (read(column++, values), ...);
    return true;
  }

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };

  void prepare(std::string_view sql);
  bool step();

  void bind_integer(int place, std::int64_t value);
  void bind_real(int place, double value);
  void bind_text(int place, std::string_view text);
  void bind(int place, Blob blob);
  template <typename Value>
  void bind(int place, const std::optional<Value>& value) {
    if (value) bind(place, *value);
  }
  template <typename Value>
  void bind(int place, const Value& value) {
    if constexpr (std::is_floating_point_v<Value>) {
      bind_real(place, value);
    } else if constexpr (std::is_integral_v<Value>) {
      bind_integer(place, static_cast<std::int64_t>(value));
    } else {
      bind_text(place, value);
    }
  }

  bool is_null(int column) const;
  void read(int column, std::int64_t& value) const;
  void read(int column, int& value) const;
  void read(int column, double& value) const;
  void read(int column, std::string& bytes) const;
  template <typename Value>
  void read(int column, std::optional<Value>& value) const {
    value.reset();
    if (!is_null(column)) read(column, value.emplace());
  }

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, Finalize> statement_;
};

// One connection, for one thread at a time.
class Database {
 public:
  enum class Access {
    kWrite,
    kRead,       // beside a writer
    kReadAlone,  // with no writer: it takes no lock and makes no file
    kInMemory,
  };

  Database(std::string path, Access access);

  const std::string& path() const { return path_; }
  // Any number of statements, with no values.
  void run(const std::string& sql) const;
  // How many rows it changed.
  template <typename... Values>
  int change(std::string_view sql, const Values&... values) const {
    Statement(*this, sql, values...).next();
    return changes();
  }
  // The first column of the first row.
  template <typename Value, typename... Values>
  std::optional<Value> value(std::string_view sql, const Values&... values) const {
    std::optional<Value> found;
    Statement(*this, sql, values...).next(found);
    return found;
  }

 private:
  friend class Statement;
  struct Close {
    void operator()(sqlite3* connection) const;
  };

  int changes() const;
  void check(int code) const;

  std::string path_;
  std::unique_ptr<sqlite3, Close> connection_;
};

// Throws what errno `error` on `path` means for one who writes the record.
[[noreturn]] void throw_disk_error(int error, const std::string& path);

}  // namespace jvmpulse
