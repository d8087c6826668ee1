#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace jvmpulse {

// What keeps the kernel from running a process at all.
enum class Halt : std::uint8_t { kNone, kSignal, kDebugger, kFreezer };

// A thread in uninterruptible sleep, which nearly always means a disk or a network file system.
struct BlockedThread {
  std::string name;                      // any bytes
  std::string kernel_function;           // where it sleeps; empty if the kernel does not say
  std::chrono::nanoseconds still_for{};  // since it was first seen so, without having run
};

// Connections that the kernel has established and the process has not yet accepted.
struct AcceptQueue {
  int port = 0;
  int connections = 0;
};

struct ThreadWait {
  std::string name;  // any bytes
  bool on_socket = false;
  std::chrono::nanoseconds still_for{};  // since it was last seen to have run
};

struct Peer {
  std::string address;  // such as "10.0.0.7:5432"
  int connections = 0;
};

// Every thread and connection of a server, which is read only when something suggests that it is stuck.
struct FullScan {
  std::vector<ThreadWait> threads;
  int unread_requests = 0;  // accepted connections whose bytes have lain unread since the look before
  std::optional<Peer> busiest_peer;  // of the connections that the process opened itself
};

struct WaitsReading {
  std::chrono::nanoseconds at{};
  Halt halt = Halt::kNone;
  std::vector<BlockedThread> blocked;
  Result<std::vector<AcceptQueue>> accept_queues;  // by port; read every few seconds while all are empty
  std::shared_ptr<const FullScan> full_scan;       // the newest, for as long as the suspicion lasts
};

}  // namespace jvmpulse
