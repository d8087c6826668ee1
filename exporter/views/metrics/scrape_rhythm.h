#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>

namespace jvmpulse {

// Predicts the next scrape: it will follow the last by one of the recent gaps. Three gaps cover three servers
// that scrape in turn. Once scrapes stop, none is expected any more.
class ScrapeRhythm {
 public:
  using Time = std::chrono::nanoseconds;

  void note_scrape(Time now) {
    if (last_scrape_) {
      std::shift_right(gaps_.begin(), gaps_.end(), 1);
      gaps_.front() = now - *last_scrape_;
    }
    last_scrape_ = now;
  }

  [[nodiscard]] bool expects_scrape(Time from, Time until) const {
    constexpr std::chrono::milliseconds kJitter{100};
    return std::any_of(gaps_.begin(), gaps_.end(), [&](const std::optional<Time>& gap) {
      return last_scrape_ && gap && *last_scrape_ + *gap > from - kJitter &&
             *last_scrape_ + *gap < until + kJitter;
    });
  }

 private:
  std::optional<Time> last_scrape_;
  std::array<std::optional<Time>, 3> gaps_;
};

}  // namespace jvmpulse
