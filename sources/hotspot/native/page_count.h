#pragma once

#include <array>
#include <cstdint>

#include "sources/hotspot/native/address_space.h"

namespace jvmpulse::hotspot {

// Counts the resident bytes of each use, but for an anonymous heap. That is what the other uses leave of the
// kernel's own total, so its size costs nothing.
class PageCount {
 public:
  // A use that has more is sampled, at the same places each time.
  static constexpr double kMostBytesOfAUse = 8.0 * (1 << 30);

  PageCount(ResidentPages& pages, const AddressSpace& space);

  // Counts one more window of pages. True after the last.
  bool advance();
  double resident(AreaUse use) const { return resident_.at(static_cast<std::size_t>(use)); }
  double swapped() const { return swapped_; }  // outside the heap
  double coverage() const;

 private:
  ResidentPages& pages_;
  const AddressSpace::Areas& areas_;
  AddressSpace::Areas::const_iterator area_;
  Address next_ = 0;
  std::array<std::uint64_t, kAreaUseCount> strides_{};  // one window in so many is counted
  std::array<double, kAreaUseCount> resident_{};
  double swapped_ = 0;
  double counted_ = 0;
  double passed_ = 0;
};

}  // namespace jvmpulse::hotspot
