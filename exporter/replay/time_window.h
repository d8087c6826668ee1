#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sources/jvm/gclog/gc_log_batch.h"

namespace jvmpulse {

// What --since and --until leave of one log.
class TimeWindow {
 public:
  // Each is empty, an uptime such as "10m", or a date. Throws ConfigError.
  TimeWindow(const std::string& since, const std::string& until);

  // What is counted; empty if all is.
  const std::string& sentence() const { return sentence_; }
  // Takes the events outside the window out of the log's next batch.
  void apply(GcLogBatch& batch);
  // Why events were left out that may lie inside; empty if none was.
  std::string problem() const;

 private:
  struct Bound {
    Seconds value{};
    bool is_date = false;
  };

  static std::optional<Bound> read_bound(const std::string& flag, const std::string& text);
  template <typename Event>
  bool excludes(const Event& event);

  std::optional<Bound> since_;
  std::optional<Bound> until_;
  std::string sentence_;
  std::optional<std::uint32_t> dated_run_;
  Seconds first_date_{};  // of that run, which stands in for its start where the log has no uptime
  bool restart_is_pending_ = false;
  bool placed_any_ = false;
  bool lacked_stamp_ = false;
};

}  // namespace jvmpulse
