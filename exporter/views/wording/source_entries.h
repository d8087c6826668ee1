#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "collectors/collector_set.h"

namespace jvmpulse {

// Among the machine's collectors. It is no source, and has a notice of its own.
inline constexpr std::string_view kRecordOutcome = "record";

// All the sources that share one state. The detail is that of the first.
struct SourceEntry {
  std::vector<std::string_view> subjects;
  State state;
  bool of_collectors = false;
};

// One entry for the sources that can be read, and one for each problem. A collector is listed only for a
// problem of its own that the user can fix. Memory that is switched off is no problem.
std::vector<SourceEntry> source_entries(const Collected& collected);

}  // namespace jvmpulse
