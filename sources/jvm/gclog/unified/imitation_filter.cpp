#include "sources/jvm/gclog/unified/imitation_filter.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {
namespace {

constexpr Seconds kTightSlack{1};
// The date may have been set in between.
constexpr Seconds kWideSlack{60};

}  // namespace

ImitationFilter::Style ImitationFilter::Style::of(const UnifiedLine& line) {
  return {line.shape(), line.has_prefix()};
}

void ImitationFilter::note_header(const UnifiedLine& line) { announced_ = Style::of(line); }

bool ImitationFilter::is_imitation(const UnifiedLine& line, std::int64_t id) {
  const Style style = Style::of(line);
  const Style usual = style == announced_ ? style : style_.value_or(announced_.value_or(style));
  if (style.shape.count < usual.shape.count ||
      (usual.shape.opens_with_number && !style.shape.opens_with_number)) {
    return true;
  }
  // Either the JVM goes on where the application has left a line unfinished, or the application quotes.
  const bool is_doubtful = style.has_prefix && !usual.has_prefix;
  const LogStamp stamp = line.stamp();
  if (is_doubtful && !follows_on(id, stamp)) return true;
  if (const auto duration = LogCursor(line.message).closing_duration()) {
    if (is_doubtful && !stamp.uptime && *duration > kWideSlack) return true;
    if (!fits_clock(*duration, stamp, is_doubtful ? kTightSlack : kWideSlack)) return true;
    earlier_end_ = std::exchange(last_end_, stamp);
  }
  if (!is_doubtful) style_ = style;
  highest_id_ = is_doubtful ? std::max(id, highest_id_.value_or(0)) : id;
  return false;
}

// A concurrent cycle keeps its id while others go by, and some ids have no pause.
bool ImitationFilter::follows_on(std::int64_t id, const LogStamp& stamp) const {
  constexpr std::int64_t kMostIdsAhead = 16;
  return id <= highest_id_.value_or(0) + kMostIdsAhead &&
         stamp.since(last_end_).value_or(Seconds{}) > -kTightSlack;
}

bool ImitationFilter::fits_clock(Seconds duration, const LogStamp& stamp, Seconds slack) const {
  if (stamp.uptime && duration > *stamp.uptime + slack) return false;
  const auto room = stamp.since(earlier_end_);
  const bool clock_fell = room < Seconds{} || stamp.since(last_end_) < Seconds{};
  return !room || clock_fell || duration <= *room + slack;
}

}  // namespace jvmpulse
