#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace jvmpulse {

/// Finds the collections that one JVM's log skips. HotSpot numbers them without gaps, but the first line of
/// one can come after that of the next, so a gap of one or two is given time to fill.
class GcIds {
 public:
  static constexpr std::int64_t kWidestGapThatFills = 2;
  static constexpr std::int64_t kIdsToWait = 8;

  bool has_any() const { return highest_.has_value(); }

  /// Whether `see` would learn anything.
  bool is_news(std::int64_t id) const { return !highest_ || id > *highest_ || !awaited_.empty(); }
  bool is_jump(std::int64_t id) const { return highest_ && id - *highest_ - 1 > kWidestGapThatFills; }

  /// Returns how many collections are now known to be missing.
  std::uint64_t see(std::int64_t id);

  /// The id of a collection that cannot be an old one. If it is far behind, a higher id was not this JVM's.
  void see_current(std::int64_t id);

 private:
  std::optional<std::int64_t> highest_;
  std::vector<std::int64_t> awaited_;
};

}  // namespace jvmpulse
