#pragma once

#include <cstdint>
#include <optional>

#include "sources/hotspot/stacks/thread_dump.h"
#include "sources/hotspot/threads/native_threads.h"

namespace jvmpulse::hotspot {

// A thread as it goes into a dump, and what else it takes to link it to the others.
struct SeenThread {
  ThreadStack shown;
  Address native = 0;  // its JavaThread, or its carrier's; 0 while it is unmounted
  ThreadProbe probe;
  Address holder = 0;  // the JavaThread that it waits for, where the Java id of that is not yet known
};

}  // namespace jvmpulse::hotspot
