#include "exporter/views/wording/source_entries.h"

#include <algorithm>

namespace jvmpulse {

std::vector<SourceEntry> source_entries(const Collected& collected) {
  std::vector<SourceEntry> entries;
  const auto entry_for = [&](const State& state, bool of_collectors) -> SourceEntry& {
    const auto found = std::find_if(entries.begin(), entries.end(), [&](const SourceEntry& entry) {
      return entry.state.reason == state.reason &&
             (state.reason != Reason::kNone || entry.state.detail == state.detail);
    });
    return found != entries.end() ? *found : entries.emplace_back(SourceEntry{{}, state, of_collectors});
  };
  for (const SourceOutcome& source : collected.sources) {
    // These are read on demand, so having no problem may only mean that they were never tried.
    const bool is_on_demand = source.fact == &Facts::profile || source.fact == &Facts::heap_trace;
    if (is_on_demand && source.state.reason == Reason::kNone) continue;
    entry_for(source.state, false).subjects.push_back(source.title);
  }
  for (const auto& [collector, state] : collected.outcomes) {
    if (state.remedy().empty() || collector == kRecordOutcome) continue;
    SourceEntry& entry = entry_for(state, true);
    if (entry.of_collectors) entry.subjects.push_back(collector);
  }
  std::erase_if(entries,
                [](const SourceEntry& entry) { return entry.state.reason == Reason::kMemoryNotRead; });
  return entries;
}

}  // namespace jvmpulse
