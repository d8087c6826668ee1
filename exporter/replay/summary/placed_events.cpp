#include "exporter/replay/summary/placed_events.h"

#include <algorithm>
#include <deque>
#include <tuple>

namespace jvmpulse {
namespace {

// The series of a batch, each in its own order, waiting to be placed in the order of the log.
class WaitingEvents {
 public:
  explicit WaitingEvents(const GcLogBatch& batch) : batch_(batch) {}

  // `order` decides among events without stamps.
  void add(std::size_t series, const LogMoment& end, Seconds lead, std::size_t order, double& at) {
    const auto max_heap = batch_.info_of(end.run).max_heap_bytes;
    queues_[series].push_back({{series, end.run, end.uptime, end.time, lead, max_heap}, order, &at});
  }

  template <typename Event>
  void add_between_pauses(std::size_t series, const Event& event, Seconds lead, double& at) {
    add(series, {event.end_uptime, event.end_time, event.run}, lead, 2 * event.pauses_before.value_or(0), at);
  }

  void place_on(LogAxis& axis) {
    const auto turn = [](const Queue& queue) {
      if (queue.empty()) return std::tuple(UINT32_MAX, Seconds::max(), std::size_t{0});
      const EventStamp& stamp = queue.front().stamp;
      const std::optional<Seconds> reading = stamp.uptime ? stamp.uptime : stamp.time;
      return std::tuple(stamp.run, reading.value_or(Seconds{}), reading ? 0 : queue.front().order);
    };
    for (;;) {
      Queue& next = *std::ranges::min_element(queues_, {}, turn);
      if (next.empty()) return;
      *next.front().at = axis.place(next.front().stamp);
      next.pop_front();
    }
  }

 private:
  struct Waiting {
    EventStamp stamp;
    std::size_t order = 0;
    double* at = nullptr;
  };
  using Queue = std::deque<Waiting>;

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

std::vector<HeapReading> heap_changes(const PlacedEvents& events, const GcLogBatch& batch) {
  std::vector<HeapReading> changes;
  for (const auto& [streamed, at] : events.pauses) {
    const GcPause& pause = streamed->pause;
    if (pause.heap && changed_the_heap_itself(pause, batch.info_of(pause.run)))
      changes.push_back({&*pause.heap, at, pause.run, pause.heap_includes_old});
  }
  for (const auto& [cycle, at] : events.cycles) {
    if (cycle->heap) changes.push_back({&*cycle->heap, at, cycle->run, cycle->heap_includes_old});
  }
  std::stable_sort(changes.begin(), changes.end(), [](const auto& a, const auto& b) { return a.at < b.at; });
  return changes;
}

}  // namespace

PlacedEvents place_events(const GcLogBatch& batch, const Figures& figures,
                          const std::vector<LogMoment>& edges, LogAxis& axis) {
  PlacedEvents events{.stalls = yet_to_place(batch.stalls), .cycles = yet_to_place(batch.cycles)};
  for (const ConfirmedError& confirmed : figures.gc_symptoms.new_errors)
    events.out_of_memory.push_back({&confirmed.error});
  if (figures.pause_stream) events.pauses = yet_to_place(figures.pause_stream->pauses);

  WaitingEvents waiting(batch);
  double unused = 0;
  for (const LogMoment& edge : edges) waiting.add(0, edge, {}, 0, unused);
  std::size_t pauses_before = 0;
  for (auto& [streamed, at] : events.pauses) {
    const GcPause& pause = streamed->pause;
    const Seconds lead = pause.first_since_start ? pause.end_uptime.value_or(pause.duration) : pause.duration;
    waiting.add(1, {pause.end_uptime, pause.end_time, pause.run}, lead, 2 * pauses_before++ + 1, at);
  }
  for (auto& [stall, at] : events.stalls) waiting.add_between_pauses(2, *stall, stall->duration, at);
  for (auto& [cycle, at] : events.cycles)
    waiting.add_between_pauses(3, *cycle, cycle->duration.value_or(Seconds{}), at);
  for (auto& [error, at] : events.out_of_memory) waiting.add_between_pauses(4, *error, {}, at);
  waiting.place_on(axis);
  events.heap = heap_changes(events, batch);
  return events;
}

}  // namespace jvmpulse
