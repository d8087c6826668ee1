#pragma once

#include <cstddef>

#include "collectors/sources/gclog/gc_log_reader.h"
#include "collectors/sources/gclog/tail/log_follower.h"

namespace jvmpulse {

// One log, followed and parsed within a budget for each tick.
class FollowedLog {
 public:
  static constexpr std::size_t kBytesPerTick = std::size_t{8} << 20;
  // Bounds the memory of a batch where the log has one short line for each pause.
  static constexpr std::size_t kPausesPerTick = 2048;

  explicit FollowedLog(const LocatedLog& log) : files_(log.files), follower_(log) {}

  // The same folder may have two paths, ours and the JVM's.
  bool follows(const LocatedLog& log) const;

  // What was written since the last call, or as much of it as the budget allows.
  Result<GcLogBatch> read();

 private:
  void parse(const LogFollower::Piece& piece);

  LogFiles files_;
  LogFollower follower_;
  GcLogReader reader_;
  GcLogLosses losses_;
  std::uint64_t text_bytes_ = 0;
};

}  // namespace jvmpulse
