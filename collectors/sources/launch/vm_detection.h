#pragma once

#include "collectors/sources/proc/process.h"

namespace jvmpulse {

// Which JVM runs in a process, whatever launched it: by the libraries that it has mapped, or, where those are
// closed to us, by its threads' names and its own.
Vm detect_vm(const Directory& process_directory, const TaskStat& stat);

}  // namespace jvmpulse
