#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "sources/hotspot/trace/work_list.h"

namespace jvmpulse::hotspot::trace {

// Which references are followed. Each edge of the tree has its own quota, so a small holder is traced whole
// beside a large one. Past its quota, one reference in 2^k is followed and counts 2^k times. The draw goes by
// the target's address, so two lists of the same objects, or two traces of a resting heap, draw the same.
class Thinning {
 public:
  static constexpr std::uint32_t kWhole = 1 << 22;
  static constexpr std::uint32_t kSmallestQuota = 256;
  static constexpr std::uint8_t kLargestWeight = 22;

  explicit Thinning(std::uint32_t quota) : most_(quota), quota_(quota) {}

  // `pressure` is the share of the budget that is gone. From 0.3 to 0.75 the quota falls to its smallest.
  void adapt(double pressure, unsigned halvings) {
    const double allowed = std::exp2(22 - std::max(pressure - 0.3, 0.0) * 14 / 0.45);
    quota_ = std::max(static_cast<std::uint32_t>(std::min<double>(allowed, most_)) >> std::min(halvings, 6U),
                      kSmallestQuota);
  }

  // For an edge with this many references.
  std::uint8_t weight_for(std::uint64_t references) const {
    const std::uint64_t ratio = references / quota_;
    return ratio < 2 ? 0
                     : static_cast<std::uint8_t>(
                           std::min<std::uint64_t>(std::bit_width(ratio) - 1, kLargestWeight));
  }

  // Raises the weight of `work` to at least `weight`. False if it is not drawn.
  static bool draw(Work& work, std::uint8_t weight) {
    if (weight <= work.weight) return true;
    const std::uint64_t lot = scatter(work.target);
    if (lot % (std::uint64_t{1} << (weight - work.inherited)) != 0) return false;
    work.weight = weight;
    if (work.sample == 0) work.sample = static_cast<std::uint16_t>(lot >> 48 | 1);
    return true;
  }

  // An object that several samples refer to is there only once, and must not get their weight.
  enum class Sharing { kUnknown, kJustFound, kKnown };
  Sharing note(const Work& work) {
    Recent& recent = recent_[place_of(work.target)];
    if (recent.tag != tag_of(work.target)) {
      recent = {tag_of(work.target), work.sample, 1};
      return Sharing::kUnknown;
    }
    if (recent.hits >= kSharedAt) return Sharing::kKnown;
    if (work.sample != recent.sample) {
      recent.hits = kSharedAt;
    } else if (work.sample == 0) {
      ++recent.hits;
    }
    return recent.hits >= kSharedAt ? Sharing::kJustFound : Sharing::kUnknown;
  }
  bool is_shared(Address target) const {
    const Recent& recent = recent_[place_of(target)];
    return recent.tag == tag_of(target) && recent.hits >= kSharedAt;
  }
  // After objects have moved.
  void forget() { recent_.zero(); }

 private:
  static constexpr std::size_t kRecent = 1 << 16;
  // A member of a doubly linked list has up to three references.
  static constexpr std::uint16_t kSharedAt = 4;

  struct Recent {
    std::uint32_t tag;
    std::uint16_t sample;
    std::uint16_t hits;
  };

  static std::size_t place_of(Address target) { return (scatter(target) >> 24) % kRecent; }
  static std::uint32_t tag_of(Address target) { return static_cast<std::uint32_t>(target >> 3) | 1U << 31; }

  std::uint32_t most_;
  std::uint32_t quota_;
  ScratchArray<Recent> recent_{kRecent};
};

}  // namespace jvmpulse::hotspot::trace
