#pragma once

#include <cstddef>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "collectors/stacks/stack_groups.h"
#include "exporter/sampling/stack_reader.h"

namespace jvmpulse {

// In the form of the JDK's `jcmd Thread.print`, for the analysers that read that.
void write_thread_print(const TakenDump& taken, std::ostream& out);

// Threads that do the same are shown once, the largest group first.
void write_grouped_dump(const TakenDump& taken, std::ostream& out);
// What that shows under a group's title.
std::vector<std::string> group_lines(const StackGroup& group, const TakenDump& taken);

// Empty if it would have more than `most_bytes`.
std::optional<std::string> dump_json(const TakenDump& taken, std::size_t most_bytes = std::string::npos);

}  // namespace jvmpulse
