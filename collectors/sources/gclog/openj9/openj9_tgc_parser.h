#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "collectors/sources/gclog/gc_log_parser.h"
#include "collectors/sources/gclog/lines/line_splitter.h"

namespace jvmpulse {

/// Reads the `SCV.H` and `SCV.M` rows of OpenJ9's -Xtgc:parallel. A scavenge is whole with its `SCV.M` row;
/// one with a row that cannot be read is counted as unreadable and left out, since its sums would be wrong.
class OpenJ9TgcParser final : public GcLogParser {
 public:
  static constexpr std::size_t kMaxSlices = 64;  ///< The JVM prints at most 16.

  static bool recognizes(std::string_view line);

  void feed(std::string_view bytes, GcLogBatch& out) override;
  void finish(GcLogBatch& out) override;

  /// For a stream that another parser cuts into lines.
  void read_line(std::string_view line, GcLogBatch& out);

 private:
  void read_slice(std::string_view row, GcLogBatch& out);
  void read_summary(std::string_view row, GcLogBatch& out);
  void enter(std::int64_t number, GcLogBatch& out);
  void abandon(GcLogBatch& out);

  LineSplitter lines_;
  std::optional<ScavengeHistory> open_;
  bool damaged_ = false;
};

}  // namespace jvmpulse
