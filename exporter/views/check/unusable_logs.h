#pragma once

#include <string>
#include <vector>

#include "exporter/snapshot.h"
#include "exporter/views/check/text_writer.h"

namespace jvmpulse {

// Lists each --gc-log that gives no log and that no target speaks of, since it has a log from elsewhere.
void list_unusable_logs(const std::vector<std::string>& patterns, const Snapshot& snapshot,
                        const TextWriter& out);

}  // namespace jvmpulse
