#include "exporter/replay/progress.h"

#include <utility>

namespace jvmpulse {
namespace {

constexpr std::chrono::milliseconds kRedrawPeriod{250};
constexpr std::string_view kEraseLine = "\r\x1b[K";

}  // namespace

Progress::Progress(std::ostream* terminal, std::uint64_t total_bytes, MonotonicClock clock)
    : terminal_(terminal),
      total_bytes_(total_bytes),
      now_(std::move(clock)),
      next_draw_(now_() + kRedrawPeriod) {}

void Progress::advance(std::uint64_t bytes) {
  done_bytes_ += bytes;
  if (terminal_ == nullptr || now_() < next_draw_) return;
  next_draw_ = now_() + kRedrawPeriod;
  *terminal_ << kEraseLine << "Read " << (done_bytes_ >> 20) << " MiB";
  if (total_bytes_ > 0 && done_bytes_ <= total_bytes_)
    *terminal_ << ", " << done_bytes_ * 100 / total_bytes_ << '%';
  terminal_->flush();
  drawn_ = true;
}

void Progress::clear() {
  if (std::exchange(drawn_, false)) *terminal_ << kEraseLine << std::flush;
}

}  // namespace jvmpulse
