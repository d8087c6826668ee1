#include "sources/hotspot/native/page_count.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace jvmpulse::hotspot {
namespace {

// With a stride that doubles, the windows that remain are among those that were counted before.
bool is_window_sampled(std::uint64_t window, std::uint64_t stride) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return stride == 1 || window * kGoldenRatio <= ~std::uint64_t{0} / stride;
}

}  // namespace

PageCount::PageCount(ResidentPages& pages, const AddressSpace& space)
    : pages_(pages), areas_(space.areas()), area_(areas_.begin()) {
  for (std::size_t use = 0; use < strides_.size(); ++use) {
    const double excess = std::ceil(space.size_of(static_cast<AreaUse>(use)) / kMostBytesOfAUse);
    strides_[use] = std::bit_ceil(static_cast<std::uint64_t>(excess));
  }
}

bool PageCount::advance() {
  using Kind = ResidentPages::Kind;
  while (area_ != areas_.end() && (area_->second.use == AreaUse::kHeap || next_ >= area_->second.end))
    ++area_;
  if (area_ == areas_.end()) return true;
  const auto& [end, use] = area_->second;
  const std::uint64_t stride = strides_.at(static_cast<std::size_t>(use));
  const std::uint64_t size = pages_.window_size();
  const Address from = std::max(next_, area_->first);
  std::uint64_t window = from / size;
  while (window * size < end && !is_window_sampled(window, stride)) ++window;
  const AddressRange range{std::min(end, std::max(from, window * size)), std::min(end, (window + 1) * size)};
  next_ = range.end;

  const auto estimate = [&](Kind kind) { return static_cast<double>(pages_.bytes_in(range, kind) * stride); };
  const bool is_shared = use == AreaUse::kSharedHeap;
  resident_.at(static_cast<std::size_t>(use)) += estimate(is_shared ? Kind::kPresent : Kind::kAnonymous);
  if (is_shared) return false;
  swapped_ += estimate(Kind::kSwapped);
  counted_ += static_cast<double>(range.size());
  passed_ += static_cast<double>(range.end - from);
  return false;
}

double PageCount::coverage() const { return passed_ > 0 ? counted_ / passed_ : 1; }

}  // namespace jvmpulse::hotspot
