#include "collectors/moving_window.h"

#include <algorithm>

namespace jvmpulse {

void MovingWindow::add(double value, Nanos span, Nanos length) {
  if (span <= Nanos::zero()) return;
  covered_ += span;
  auto oldest = entries_.begin();
  for (; oldest != entries_.end() && covered_ - oldest->span / 2 > length; ++oldest) covered_ -= oldest->span;
  entries_.erase(entries_.begin(), oldest);
  entries_.push_back({value, span});
  // A target that has come to rest has far fewer.
  if (entries_.capacity() >= 4 * entries_.size() + 4) entries_.shrink_to_fit();
}

std::optional<double> MovingWindow::mean() const {
  if (entries_.empty()) return std::nullopt;
  double weighted = 0;
  for (const Entry& entry : entries_) weighted += entry.value * static_cast<double>(entry.span.count());
  return weighted / static_cast<double>(covered_.count());
}

std::optional<double> MovingWindow::max() const {
  if (entries_.empty()) return std::nullopt;
  return std::max_element(entries_.begin(), entries_.end(),
                          [](const Entry& left, const Entry& right) { return left.value < right.value; })
      ->value;
}

}  // namespace jvmpulse
