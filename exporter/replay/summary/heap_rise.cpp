#include "exporter/replay/summary/heap_rise.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

namespace jvmpulse {

void HeapRiseFinder::add(const PlacedEvents& events, const GcLogBatch& batch) {
  constexpr double kFullShare = 0.9;
  auto error = events.out_of_memory.begin();
  const auto note_errors_before = [&](double at) {
    for (; error != events.out_of_memory.end() && error->at < at; ++error) {
      follow(error->event->run);
      const OutOfMemoryKind kind = error->event->kind;
      ran_out_ |= kind == OutOfMemoryKind::kHeap || kind == OutOfMemoryKind::kGcOverhead;
    }
  };
  for (const HeapReading& reading : events.heap) {
    note_errors_before(reading.at);
    follow(reading.run);
    if (ran_out_) continue;
    if (floors_.empty()) began_ = reading.at;
    const auto after = static_cast<double>(reading.change->after);
    const std::optional<double> max_heap = batch.info_of(reading.run).max_heap_bytes;
    if (reading.includes_old) is_full_ = max_heap && after >= kFullShare * *max_heap;
    add_floor({reading.at, after, reading.includes_old});
    while (floors_.size() > kMostFloors) {
      width_ *= 2;
      for (const Floor& floor : std::exchange(floors_, {})) add_floor(floor);
    }
  }
  note_errors_before(INFINITY);
}

void HeapRiseFinder::follow(std::uint32_t run) {
  if (run <= run_) return;
  const std::optional<HeapRise> so_far = result();
  *this = {};
  earlier_ = so_far;
  run_ = run;
}

void HeapRiseFinder::add_floor(const Floor& floor) {
  const auto stretch_of = [this](const Floor& one) { return std::floor((one.at - began_) / width_); };
  if (floors_.empty() || stretch_of(floor) > stretch_of(floors_.back())) return floors_.push_back(floor);
  const bool saw_old_collection = floor.saw_old_collection || floors_.back().saw_old_collection;
  if (floor.size < floors_.back().size) floors_.back() = floor;
  floors_.back().saw_old_collection = saw_old_collection;
}

std::optional<HeapRise> HeapRiseFinder::result() const {
  const auto weight = [](const std::optional<HeapRise>& rise) {
    return rise ? std::tuple(rise->ran_out, rise->bytes()) : std::tuple(false, 0.0);
  };
  const std::optional<HeapRise> own = rise_of_this_run();
  return weight(own) > weight(earlier_) ? own : earlier_;
}

// A leak may begin late. Once it has filled the heap, the JVM may struggle on for long at one level.
std::optional<HeapRise> HeapRiseFinder::rise_of_this_run() const {
  constexpr double kNearlyTheTop = 0.98;
  if (floors_.empty()) return std::nullopt;
  const double top = std::ranges::max(floors_, {}, &Floor::size).size;
  const auto is_at_the_top = [&](const Floor& floor) { return floor.size >= kNearlyTheTop * top; };
  const auto first_at_the_top = std::ranges::find_if(floors_, is_at_the_top);
  std::vector<double> ends{floors_.back().at};
  if (ran_out_ || is_full_) ends.insert(ends.begin(), first_at_the_top->at);
  for (const double to : ends) {
    for (const double skipped : {0.0, 0.1, 0.25, 0.5, 0.75, 0.9}) {
      // Only what came of it tells a late rise from one tooth of a saw.
      if (skipped > 0.5 && !ran_out_ && !is_full_) break;
      if (const auto rise = rise_between(began_ + skipped * (to - began_), to)) return rise;
    }
  }
  return std::nullopt;
}

// Each sixth's lowest size must lie above that of the sixth before, by a fair part of the average.
std::optional<HeapRise> HeapRiseFinder::rise_between(double from, double to) const {
  constexpr std::size_t kParts = 6;
  constexpr double kLeastStep = 0.4;
  constexpr double kLeastRise = 0.02;
  constexpr double kLeastBytes = 4 << 20;
  constexpr double kShortestUnconfirmed = 60;
  if (to <= from) return std::nullopt;
  std::array<std::optional<Floor>, kParts> lowest;
  std::array<bool, kParts> saw_old_collection{};
  for (const Floor& floor : floors_) {
    if (floor.at < from || floor.at > to) continue;
    const auto part =
        std::min(kParts - 1, static_cast<std::size_t>((floor.at - from) / (to - from) * kParts));
    if (!lowest[part] || floor.size < lowest[part]->size) lowest[part] = floor;
    saw_old_collection[part] = saw_old_collection[part] || floor.saw_old_collection;
  }
  if (std::ranges::any_of(lowest, [](const auto& floor) { return !floor; })) return std::nullopt;
  const double rise = lowest.back()->size - lowest.front()->size;
  if (rise < std::max(kLeastBytes, kLeastRise * lowest.front()->size)) return std::nullopt;
  for (std::size_t part = 1; part < kParts; ++part) {
    if (lowest[part]->size - lowest[part - 1]->size < kLeastStep * rise / (kParts - 1)) return std::nullopt;
  }
  const bool is_confirmed = ran_out_ || is_full_ || std::ranges::count(saw_old_collection, true) >= 3;
  if (!is_confirmed && to - from < kShortestUnconfirmed) return std::nullopt;
  // The first part has the JVM's start in it.
  const double slope = (lowest.back()->size - lowest[1]->size) / (lowest.back()->at - lowest[1]->at);
  return HeapRise{.from = lowest.front()->at,
                  .to = to,
                  .slope = slope,
                  .last_size = lowest.back()->size + slope * (to - lowest.back()->at),
                  .is_confirmed = is_confirmed,
                  .ran_out = ran_out_};
}

}  // namespace jvmpulse
