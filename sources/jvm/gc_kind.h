#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace jvmpulse {

// A JVM's garbage collector: one of HotSpot's, or one of OpenJ9's policies.
class GcKind {
 public:
  enum Value : std::uint8_t {
    kUnknown,
    kG1,
    kParallel,
    kSerial,
    kCms,
    kZgc,
    kShenandoah,
    kEpsilon,
    kGencon,
    kBalanced,
    kOptThruput,
    kOptAvgPause,
    kMetronome,
    kNoGc,
  };

  constexpr GcKind(Value value = kUnknown) : value_(value) {}
  bool operator==(const GcKind&) const = default;

  // The X of -Xgcpolicy:X.
  static constexpr GcKind of_openj9_policy(std::string_view policy) {
    const auto* const found = std::find(kNames.begin() + kGencon, kNames.end(), policy);
    return found == kNames.end() ? kUnknown : static_cast<Value>(found - kNames.begin());
  }

  // The value of the `gc` label; empty while unknown.
  constexpr std::string_view name() const { return kNames.at(value_); }

  constexpr bool is_known() const { return value_ != kUnknown; }
  // It frees memory beside the application, so its pauses say little of its work or of the heap.
  constexpr bool is_concurrent() const { return value_ == kZgc || value_ == kShenandoah; }
  // Its old generation has a limit of its own, and can be full while the heap is not.
  constexpr bool has_fixed_generations() const { return collects_old_in_one_pause() || value_ == kCms; }
  constexpr bool collects_old_in_one_pause() const { return value_ == kParallel || value_ == kSerial; }
  // Its generations draw on one set of regions, so each may grow to the whole heap.
  constexpr bool shares_regions() const { return value_ == kG1 || value_ == kZgc; }
  // Its log tells how its workers copy and scan.
  constexpr bool logs_copying() const { return value_ == kG1 || value_ == kGencon || value_ == kBalanced; }

 private:
  static constexpr std::array<std::string_view, kNoGc + 1> kNames{
      "",        "g1",     "parallel", "serial",     "cms",         "zgc",       "shenandoah",
      "epsilon", "gencon", "balanced", "optthruput", "optavgpause", "metronome", "nogc"};

  Value value_;
};

}  // namespace jvmpulse
