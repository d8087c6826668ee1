#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/task.h"
#include "sources/hotspot/memory/memory.h"
#include "sources/hotspot/stacks/thread_dump.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse::hotspot {

// The descriptor that a thread waits for, from its file `syscall` in procfs. Empty unless it reads, writes,
// connects or polls just one. The list of a poll() is read from `memory`.
std::optional<int> awaited_descriptor(std::string_view syscall, const Memory& memory);

// Finds the peers of the threads in one dump that wait for a TCP socket. They come from the kernel alone: the
// thread's system call, the descriptor's link, and the table of sockets. Where it refuses, there are none.
class SocketPeers {
 public:
  // True once it has filled them in.
  bool step(const Process& process, const Memory& memory, ThreadDump& dump, const StepBudget& budget);

 private:
  std::size_t next_ = 0;
  std::multimap<std::uint64_t, std::size_t> waiters_;  // by the socket's inode
};

}  // namespace jvmpulse::hotspot
