#pragma once

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// Which JVM runs in a process, whatever launched it: by the libraries that it has mapped, or, where those are
// closed to us, by its threads' names and its own.
Vm detect_vm(const Directory& process_directory, const TaskStat& stat);

// Whether a process without a JVM is a GraalVM native image, by the names of its first threads.
bool is_native_image(const Directory& process_directory);

// Why a process without a JVM has none of a JVM's figures.
Problem lack_of_jvm(const Process& process);

// Whether it is JDK 8 or older, by where its JVM's library lies. It needs no hsperfdata.
bool is_java_8(const Directory& process_directory);

}  // namespace jvmpulse
