#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>

#include "base/result.h"
#include "engines/durations.h"
#include "exporter/record/record_rows.h"

namespace jvmpulse {

struct RecordHealth {
  std::optional<Problem> problem;
  std::optional<std::int64_t> bytes;  // on disk
  std::uint64_t dropped_rows = 0;
};

// What the tick, the writer and the server's readers share: the rows that are not on disk yet, and how the
// disk is doing. While the disk fails, these rows are the record. Thread-safe.
class RecordQueue {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{4} << 20;
  // A use of the disk that takes longer counts as hanging.
  static constexpr Nanos kPatience = std::chrono::seconds(5);

  void add(const RecordRows& rows);
  // For the last rows of all, which come at once.
  void lift_limit();
  bool empty() const;
  RecordRows rows() const;
  RecordRows most_urgent(std::size_t bytes) const;
  void confirm(const RecordRows& written, std::size_t left_out);
  void count_dropped_row();

  // What a file that was just opened has left unfinished, less the rows that have changed since.
  void offer_unfinished(RecordRows unfinished);
  std::optional<RecordRows> take_unfinished();

  void begin_disk_use();
  void end_disk_use(std::optional<std::int64_t> bytes);
  void set_problem(std::optional<Problem> problem);
  // It is shown for a while, though the record goes on.
  void note_damage(std::string detail);
  RecordHealth health() const;

  // A reader has met what looks like damage, or a hang, and the writer is to check.
  void suspect_damage();
  bool is_damage_suspected() const;
  bool take_suspicion();

 private:
  mutable std::mutex mutex_;
  RecordRows rows_;
  bool is_limited_ = true;
  std::optional<RecordRows> unfinished_;
  RecordHealth health_;
  std::optional<Nanos> in_use_since_;
  std::string damage_;
  Nanos damage_shown_until_{};
  bool is_damage_suspected_ = false;
};

}  // namespace jvmpulse
