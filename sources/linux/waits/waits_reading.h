#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/result.h"
#include "sources/linux/sockets/connection_scan.h"

namespace jvmpulse {

// What keeps the kernel from running a process at all.
enum class Halt : std::uint8_t { kNone, kSignal, kDebugger, kFreezer };

// A thread in uninterruptible sleep, which nearly always means a disk or a network file system.
struct BlockedThread {
  std::string name;                      // any bytes
  std::string kernel_function;           // where it sleeps; empty if the kernel does not say
  std::chrono::nanoseconds still_for{};  // since it was first seen so, without having run
};

struct ThreadWait {
  enum class On : std::uint8_t { kOther, kSocket, kFullPipe };

  std::string name;  // any bytes
  On on = On::kOther;
  std::chrono::nanoseconds still_for{};  // since it was last seen to have run
};

// Every thread of a server, which is read only when something suggests that it is stuck.
using ThreadScan = std::vector<ThreadWait>;

struct WaitsReading {
  std::chrono::nanoseconds at{};
  Halt halt = Halt::kNone;
  std::vector<BlockedThread> blocked;
  Result<std::vector<AcceptQueue>> accept_queues;  // by port; read every few seconds while all are empty
  // The newest; null for a process that listens on no port.
  Result<std::shared_ptr<const ConnectionScan>> connections = std::shared_ptr<const ConnectionScan>();
  std::shared_ptr<const ThreadScan> thread_scan;  // the newest, for as long as the suspicion lasts
  bool kernel_hides_waits = false;                // its `wchan` is 0 even for threads that sleep
};

}  // namespace jvmpulse
