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
  for (const SourceOutcome& source : collected.sources)
    entry_for(source.state, false).subjects.push_back(source.title);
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
