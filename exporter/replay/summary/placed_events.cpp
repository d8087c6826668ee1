#include "exporter/replay/summary/placed_events.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace jvmpulse {
namespace {

// The four series of a batch, each in its own order, waiting to be placed in the order of the log.
class WaitingEvents {
 public:
  explicit WaitingEvents(const GcLogBatch& batch) : batch_(batch) {}

  template <typename Event>
  void add(std::size_t series, const Event& event, Seconds lead, double& at) {
    queues_[series].emplace_back(EventStamp{series, event.run, event.end_uptime, event.end_time, lead,
                                            batch_.info_of(event.run).max_heap_bytes},
                                 &at);
  }

  void place_on(LogAxis& axis) {
    const auto turn = [](const Queue& queue) {
      if (queue.empty()) return std::pair(UINT32_MAX, Seconds::max());
      const EventStamp& stamp = queue.front().first;
      return std::pair(stamp.run, stamp.uptime.value_or(stamp.time.value_or(Seconds{})));
    };
    for (;;) {
      Queue& next = *std::min_element(queues_.begin(), queues_.end(),
                                      [&](const Queue& a, const Queue& b) { return turn(a) < turn(b); });
      if (next.empty()) return;
      *next.front().second = axis.place(next.front().first);
      next.pop_front();
    }
  }

 private:
  using Queue = std::deque<std::pair<EventStamp, double*>>;

  const GcLogBatch& batch_;
  std::array<Queue, EventStamp::kSeries> queues_;
};

template <typename Event>
std::vector<Placed<Event>> yet_to_place(const std::vector<Event>& events) {
  std::vector<Placed<Event>> placed;
  placed.reserve(events.size());
  for (const Event& event : events) placed.push_back({&event});
  return placed;
}

// ZGC's and Shenandoah's short pauses only pass on what the cycle before them freed.
bool changed_the_heap_itself(const GcPause& pause, const GcLogInfo& info) {
  const bool frees_concurrently = info.collector.is_concurrent();
  return !frees_concurrently || pause.kind == PauseKind::kFull || pause.kind == PauseKind::kDegenerated;
}

std::vector<Placed<HeapChange>> heap_changes(const PlacedEvents& events, const GcLogBatch& batch) {
  std::vector<Placed<HeapChange>> changes;
  for (const auto& [streamed, at] : events.pauses) {
    const GcPause& pause = streamed->pause;
    if (pause.heap && changed_the_heap_itself(pause, batch.info_of(pause.run)))
      changes.push_back({&*pause.heap, at});
  }
  for (const auto& [cycle, at] : events.cycles) {
    if (cycle->heap) changes.push_back({&*cycle->heap, at});
  }
  std::stable_sort(changes.begin(), changes.end(), [](const auto& a, const auto& b) { return a.at < b.at; });
  return changes;
}

}  // namespace

PlacedEvents place_events(const GcLogBatch& batch, const Figures& figures, LogAxis& axis) {
  PlacedEvents events{.stalls = yet_to_place(batch.stalls), .cycles = yet_to_place(batch.cycles)};
  for (const ConfirmedError& confirmed : figures.gc_symptoms.new_errors)
    events.out_of_memory.push_back({&confirmed.error});
  if (figures.pause_stream) events.pauses = yet_to_place(figures.pause_stream->pauses);

  WaitingEvents waiting(batch);
  for (auto& [streamed, at] : events.pauses) {
    const GcPause& pause = streamed->pause;
    waiting.add(0, pause,
                pause.first_since_start ? pause.end_uptime.value_or(pause.duration) : pause.duration, at);
  }
  for (auto& [stall, at] : events.stalls) waiting.add(1, *stall, stall->duration, at);
  for (auto& [cycle, at] : events.cycles) waiting.add(2, *cycle, cycle->duration.value_or(Seconds{}), at);
  for (auto& [error, at] : events.out_of_memory) waiting.add(3, *error, {}, at);
  waiting.place_on(axis);
  events.heap = heap_changes(events, batch);
  return events;
}

}  // namespace jvmpulse
