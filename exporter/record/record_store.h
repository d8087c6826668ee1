#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "exporter/record/database.h"
#include "exporter/record/record_folder.h"
#include "exporter/record/record_rows.h"
#include "exporter/record/record_settings.h"

namespace jvmpulse {

// A record open for writing. Any function may hang with the disk, or throw RecordError, after which the store
// is of no more use.
class RecordStore {
 public:
  // Sets the file aside if it is damaged, or if `known_damage` says how it was found to be.
  explicit RecordStore(const RecordSettings& settings, const std::string& known_damage = "");

  // A sentence on the file that was set aside; empty if none was.
  const std::string& damage() const { return damage_; }
  // What an earlier server left open, and the states.
  RecordRows take_unfinished() { return std::move(unfinished_); }
  bool has_lost_file() const { return folder_.has_lost_file(); }
  std::int64_t bytes() const { return folder_.bytes(); }

  // Reads the whole file, and throws if it is damaged.
  void check() const;

  // The most that write() should be given at once.
  std::size_t batch_bytes() const;
  // All or nothing, but for any row that is too large for a record of this size. Returns how many were.
  std::size_t write(RecordRows rows);
  // A small piece of what keeps it within its age and size. False if none was left.
  bool keep_up(double now);

 private:
  void open();
  std::int64_t log_allowance() const;
  // For the pages of the file.
  std::int64_t room() const;
  std::int64_t pragma_in_bytes(const char* pages) const;
  bool make_room();
  template <typename Change>
  bool in_transaction(Change change);

  RecordSettings settings_;
  RecordFolder folder_;
  std::optional<Database> database_;
  std::int64_t page_bytes_ = 0;
  bool is_making_room_ = false;
  std::string damage_;
  RecordRows unfinished_;
};

}  // namespace jvmpulse
