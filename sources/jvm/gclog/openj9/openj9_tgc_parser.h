#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "sources/jvm/gclog/gc_log_parser.h"

namespace jvmpulse {

/// Reads the `SCV.H` and `SCV.M` rows of OpenJ9's -Xtgc:parallel. A scavenge is whole with its `SCV.M` row;
/// one with a row that cannot be read is counted as unreadable and left out, since its sums would be wrong.
class OpenJ9TgcParser final : public GcLogParser {
 public:
  static constexpr std::size_t kMaxSlices = 64;  ///< The JVM prints at most 16.

  static bool recognizes(std::string_view line);

  bool read(const LogLine& line, GcLogBatch& out) override;
  void finish(GcLogBatch& out) override;

 private:
  void read_slice(std::string_view row, GcLogBatch& out);
  void read_summary(std::string_view row, GcLogBatch& out);
  void enter(std::int64_t number, GcLogBatch& out);
  void abandon(GcLogBatch& out);

  std::optional<ScavengeHistory> open_;
  bool damaged_ = false;
};

}  // namespace jvmpulse
