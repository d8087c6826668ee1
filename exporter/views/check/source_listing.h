#pragma once

#include <string>
#include <vector>

#include "collectors/collector_set.h"
#include "exporter/views/check/text_writer.h"
#include "model/snapshot.h"

namespace jvmpulse {

// One entry for each source that can be read, and one for each problem, with its cause and remedy. A
// collector is listed only for a problem of its own that the user can mend, such as a log with too little
// detail.
void list_sources(const Collected& collected, const TextWriter& out);

// Whether the listing would name a problem.
bool has_problem(const Collected& collected);

// Lists each --gc-log that gives no log and that no target speaks of, since it has a log from elsewhere.
void list_unusable_logs(const std::vector<std::string>& patterns, const Snapshot& snapshot,
                        const TextWriter& out);

}  // namespace jvmpulse
