#pragma once

#include <optional>

#include "sources/linux/proc/process_files.h"

namespace jvmpulse {

inline constexpr int kFirstJavaWithUnifiedLog = 9;

struct JavaVersion {
  int release = 0;  // such as 8 or 21
  // When the JVM began, if its counters say. Its process is older where a script ran first.
  std::optional<FileTime> began{};
};

// That of a HotSpot JVM: from its counters, or else from the JDK that it runs. If it keeps counters, this
// fails with kJvmStarting until it has set up its heap.
Result<JavaVersion> read_java_version(const Process& process);

}  // namespace jvmpulse
