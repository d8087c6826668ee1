#include "exporter/replay/run_splitter.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace jvmpulse {
namespace {

bool are_set_up_differently(const GcLogInfo& one, const GcLogInfo& other) {
  return one.run != other.run &&
         ((one.collector.is_known() && other.collector.is_known() && one.collector != other.collector) ||
          (one.max_heap_bytes && other.max_heap_bytes && one.max_heap_bytes != other.max_heap_bytes));
}

bool has_events_of(const GcLogBatch& batch, std::uint32_t run) {
  const auto has = [&](const auto& events) {
    return std::any_of(events.begin(), events.end(), [&](const auto& event) { return event.run == run; });
  };
  return has(batch.pauses) || has(batch.stalls) || has(batch.cycles) || has(batch.out_of_memory);
}

template <typename Event>
std::vector<Event> take_before_run(std::vector<Event>& events, std::uint32_t run) {
  const auto end =
      std::find_if(events.begin(), events.end(), [&](const Event& event) { return event.run >= run; });
  std::vector<Event> earlier(std::make_move_iterator(events.begin()), std::make_move_iterator(end));
  events.erase(events.begin(), end);
  return earlier;
}

template <typename Event>
void forget_pauses_before(std::vector<Event>& events, std::size_t count) {
  for (Event& event : events) {
    if (event.pauses_before) *event.pauses_before -= std::min(count, *event.pauses_before);
  }
}

}  // namespace

std::optional<GcLogBatch> RunSplitter::take_ended_run(GcLogBatch& batch) {
  std::vector<GcLogInfo> jvms = batch.ended_runs;
  jvms.push_back(batch.info);
  for (const GcLogInfo& jvm : jvms) {
    if (!has_events_of(batch, jvm.run)) continue;
    if (current_ && are_set_up_differently(*current_, jvm)) {
      GcLogBatch ended;
      ended.pauses = take_before_run(batch.pauses, jvm.run);
      ended.stalls = take_before_run(batch.stalls, jvm.run);
      ended.cycles = take_before_run(batch.cycles, jvm.run);
      ended.out_of_memory = take_before_run(batch.out_of_memory, jvm.run);
      ended.ended_runs = take_before_run(batch.ended_runs, jvm.run);
      forget_pauses_before(batch.stalls, ended.pauses.size());
      forget_pauses_before(batch.cycles, ended.pauses.size());
      forget_pauses_before(batch.out_of_memory, ended.pauses.size());
      ended.info = *current_;
      current_.reset();
      return ended;
    }
    current_ = jvm;
  }
  // A JVM that has logged only its start must not lend its name to the pauses before it.
  if (current_ && are_set_up_differently(*current_, batch.info)) batch.info = *current_;
  return std::nullopt;
}

}  // namespace jvmpulse
