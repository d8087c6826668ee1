#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace jvmpulse {

// What happened to one thread since the previous reading.
struct ThreadChange {
  enum class Kind { kFound, kRan, kRenamed, kEnded };

  Kind kind = Kind::kRan;
  int tid = 0;
  std::string name;  // when found or renamed; any bytes
  // Used since it was last read. A thread just found brings its whole past.
  std::chrono::nanoseconds cpu{};
  std::chrono::nanoseconds runqueue{};
};

// A process's threads as changes, so that an idle thread costs nothing.
struct ThreadActivity {
  std::chrono::nanoseconds at{};
  std::vector<ThreadChange> changes;        // a reused tid ends, then is found
  std::chrono::nanoseconds unattributed{};  // all CPU time so far that no thread was seen to use
  bool has_runqueue = false;                // false on a kernel without schedstat
  std::uint64_t sweeps = 0;                 // how often every thread has been read
};

}  // namespace jvmpulse
