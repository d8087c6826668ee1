#pragma once

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// Opens the hsperfdata file that this very process has mapped. A file that merely bears its number, as one
// left by a killed JVM or made by a JVM in another pid namespace, is never taken. Where there is no file, the
// problem names the cause.
Result<File> open_perf_file(const Process& process);

// The JVM's pid in its own namespace, for a kernel that does not give it.
std::optional<int> own_pid_in_perf_file_name(const Process& process);

}  // namespace jvmpulse
