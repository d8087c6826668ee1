#pragma once

#include <cstddef>
#include <optional>

#include "sources/jvm/gclog/gc_log_reader.h"
#include "sources/jvm/gclog/tail/log_follower.h"

namespace jvmpulse {

// One JVM's log, followed and parsed within a budget for each tick.
class FollowedLog {
 public:
  static constexpr std::size_t kBytesPerTick = std::size_t{32} << 20;
  // Bounds the memory of a batch where the log has one short line for each pause.
  static constexpr std::size_t kPausesPerTick = 2048;

  explicit FollowedLog(const LocatedLog& log) : follower_(log) {}

  // Goes on with `log` once the present one is drained, unless they are the same.
  void turn_to(const LocatedLog& log);

  // What was written since the last call, or as much of it as the budget allows.
  Result<GcLogBatch> read();

  const LocatedLog& located() const { return follower_.log(); }
  std::optional<FileId> open_file() const { return follower_.open_file(); }

 private:
  bool follows(const LocatedLog& log) const;
  void parse(const LogFollower::Piece& piece);

  LogFollower follower_;
  GcLogReader reader_;
  GcLogLosses losses_;
  std::uint64_t text_bytes_ = 0;
};

}  // namespace jvmpulse
