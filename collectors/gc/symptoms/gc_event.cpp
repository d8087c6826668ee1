#include "collectors/gc/symptoms/gc_event.h"

#include <algorithm>
#include <tuple>

namespace jvmpulse {

std::vector<GcEvent> gc_events_in_order(const Result<PauseStream>& stream, const Result<GcLogBatch>& log) {
  std::vector<GcEvent> events;
  const auto append = [&](const auto& stamped, const auto* what, std::size_t order) {
    const bool is_stamped = stamped.end_uptime || stamped.end_time;
    events.push_back(
        {stamped.run, {stamped.end_uptime, stamped.end_time, stamped.run}, what, is_stamped ? 0 : order});
  };
  if (stream) {
    for (const StreamedPause& streamed : stream->pauses)
      append(streamed.pause, &streamed, 2 * events.size() + 1);
  }
  if (!log) return events;
  const auto merge = [&](const auto& more) {
    const auto merged = std::ssize(events);
    for (const auto& event : more) append(event, &event, 2 * event.pauses_before.value_or(0));
    std::ranges::inplace_merge(events, events.begin() + merged, {}, [](const GcEvent& event) {
      return std::tuple(event.run, event.moment(), event.order);
    });
  };
  merge(log->cycles);
  merge(log->stalls);
  merge(log->out_of_memory);
  return events;
}

}  // namespace jvmpulse
