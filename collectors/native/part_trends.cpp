#include "collectors/native/part_trends.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>

#include "engines/durations.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMostPastReadings = 24;

// How far and for how long a part must grow steadily to be called a leak.
struct LeakBar {
  double bytes = 0;
  double seconds = 0;
};

// The others have a limit and a finding of their own, or can be given up by the kernel.
std::optional<LeakBar> leak_bar_of(ResidentPart part) {
  switch (part) {
    case ResidentPart::kMallocUsed:
    case ResidentPart::kMallocFree:
    case ResidentPart::kOther:
      return LeakBar{64 << 20, 30};
    case ResidentPart::kMetaspace:
    case ResidentPart::kStacks:
      // A large application's start takes this much.
      return LeakBar{192 << 20, 120};
    default:
      return std::nullopt;
  }
}

// A part that is absent only for now has its bytes under another, which would seem to have leapt.
bool is_blurred(ResidentPart part, const NativeMemory& reading) {
  const auto is_missed = [&](ResidentPart other) {
    const Reason reason = reading.why_absent.at(static_cast<std::size_t>(other)).reason;
    return !reading[other] && reason != Reason::kTooLarge &&
           describe(reason).availability != Availability::kUnavailable;
  };
  if (part == ResidentPart::kMallocUsed) return is_missed(ResidentPart::kDirectBuffers);
  return part == ResidentPart::kOther && std::ranges::any_of(kResidentParts, is_missed);
}

// To end the finding takes a clear fall.
bool is_hoarding(const NativeMemory& reading, bool was_hoarding) {
  constexpr double kLeastBytes = 128 << 20;
  constexpr double kLeastShare = 0.2;
  const double free = reading[ResidentPart::kMallocFree].value_or(0);
  return free >= (was_hoarding ? 0.8 : 1) * std::max(kLeastBytes, kLeastShare * reading.resident());
}

}  // namespace

void PartTrends::add(const NativeMemory& reading) {
  constexpr double kLeastRise = 8 << 20;
  constexpr GrowthTrend::Evidence kEvidence{
      .least_span = 10, .least_rise_of_room = 0, .least_rise_of_limit = 1};
  if (!past_.empty() && reading.at <= past_.back().at) return;
  remember(reading);
  const double now = to_seconds(reading.at);
  for (const ResidentPart part : kResidentParts) {
    const auto bytes = reading[part];
    if (part == ResidentPart::kHeap || part == ResidentPart::kFiles || !bytes || is_blurred(part, reading))
      continue;
    auto& [trend, is_leak] = followed_.at(static_cast<std::size_t>(part));
    is_leak = is_leak && trend.growth(now);
    trend.observe({now, *bytes});
    trend.fit(kLeastRise, kEvidence);
    // A longer line may fit less well than the latest stretch does.
    const auto bar = leak_bar_of(part);
    if (bar)
      trend.fit(bar->bytes, {.least_span = bar->seconds, .least_rise_of_room = 0, .least_rise_of_limit = 1});
    const auto line = trend.growth(now);
    is_leak = line && bar && (is_leak || (line->span >= bar->seconds && share_of_a_leak(part, *line) >= 1));
  }
  if (reading[ResidentPart::kMallocFree]) {
    hoarding_since_ = is_hoarding(reading, hoarding_since_.has_value())
                          ? std::optional(hoarding_since_.value_or(now))
                          : std::nullopt;
  }
  earlier_ = earlier_reading();
}

// Of the readings between the oldest and the newest, that goes whose neighbours lie closest for their age.
void PartTrends::remember(const NativeMemory& reading) {
  past_.push_back({reading.at, reading.parts});
  if (past_.size() <= kMostPastReadings) return;
  const auto gap_at = [&](std::size_t index) {
    return to_seconds(past_[index + 1].at - past_[index - 1].at) /
           to_seconds(reading.at - past_[index - 1].at);
  };
  std::size_t closest = 1;
  for (std::size_t index = 2; index + 1 < past_.size(); ++index) {
    if (gap_at(index) < gap_at(closest)) closest = index;
  }
  past_.erase(past_.begin() + static_cast<std::ptrdiff_t>(closest));
}

const PartTrends::Past& PartTrends::past_at(double time) const {
  const auto later =
      std::ranges::upper_bound(past_, time, {}, [](const Past& past) { return to_seconds(past.at); });
  return later == past_.begin() ? *later : *std::prev(later);
}

double PartTrends::share_of_a_leak(ResidentPart part, const GrowthTrend::Line& line) const {
  // The collector's tables and remembered sets grow with the heap that is in use.
  constexpr double kTablesPerHeap = 0.15;
  constexpr double kLeastShareOfProcess = 0.05;
  const auto bar = leak_bar_of(part);
  if (!bar || past_.empty()) return 0;
  const auto heap_in = [](const Past& past) {
    return past.parts.at(static_cast<std::size_t>(ResidentPart::kHeap)).value_or(0);
  };
  const double heap = heap_in(past_.back());
  const double heap_rise = std::max(0.0, heap - heap_in(past_at(line.end.time - line.span)));
  if (line.rise() <= kTablesPerHeap * heap_rise) return 0;
  return line.rise() / std::max(bar->bytes, kLeastShareOfProcess * heap);
}

std::shared_ptr<const NativeMemory> PartTrends::earlier_reading() const {
  constexpr double kUsualWindow = 3600;
  if (past_.size() < 2) return nullptr;
  const double now = to_seconds(past_.back().at);
  NativeFigures figures;
  describe(figures, now);
  const bool leaks = !figures.growing.empty() && figures.growing.front().is_leak;
  const Past& past = past_at(now - (leaks ? figures.growing.front().window_seconds : kUsualWindow));
  return std::make_shared<const NativeMemory>(NativeMemory{.at = past.at, .parts = past.parts});
}

void PartTrends::describe(NativeFigures& figures, double now) const {
  for (const ResidentPart part : kResidentParts) {
    const auto& [trend, is_leak] = followed_.at(static_cast<std::size_t>(part));
    const auto line = trend.growth(now);
    if (!line) continue;
    figures.growing.push_back({part, line->slope, line->span, is_leak});
    const bool may_have_owners = part != ResidentPart::kMallocFree && part != ResidentPart::kStacks;
    const double share_worth_traces = part == ResidentPart::kMetaspace && line->span >= 30 ? 0.125 : 0.4;
    if (may_have_owners && (is_leak || share_of_a_leak(part, *line) >= share_worth_traces))
      figures.wants_traces = true;
  }
  std::ranges::stable_sort(figures.growing, std::greater(), &PartGrowth::bytes_per_second);
  figures.earlier = earlier_;
  if (hoarding_since_ && !past_.empty())
    figures.hoarded_seconds = to_seconds(past_.back().at) - *hoarding_since_;
}

void PartTrends::keep(StateArchive& archive) {
  archive(followed_, past_, hoarding_since_);
  archive.require(past_.size() <= kMostPastReadings);
}

}  // namespace jvmpulse
