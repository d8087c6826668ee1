#pragma once

#include <chrono>
#include <optional>
#include <unordered_map>

#include "sources/hotspot/threads/native_threads.h"
#include "sources/hotspot/threads/thread_object.h"

namespace jvmpulse::hotspot {

// What is known of one Java thread, from tick to tick.
struct WatchedThread {
  using Time = std::chrono::nanoseconds;

  struct Wait {
    AwaitedLock lock;
    Time since{};  // from then on the thread has not run, and the lock has had this holder
    Time read_at{};
    Time sure_at{};  // when the holder was last read beyond doubt
    int samples = 0;
  };

  ThreadLabel label() const {
    return {known.tid, known.name.empty() ? "thread " + std::to_string(known.tid) : known.name};
  }

  JavaThread known;
  int own_tid = 0;
  ThreadProbe probe;
  Address name_at = 0;
  std::optional<Wait> wait;
  bool is_unused = false;  // as ThreadObject has it
  bool may_be_worker = true;
  Time active_at{};
  std::optional<Time> unread_since;  // it has run, and its state or its lock has not been read
  Problem why_unread{.reason = Reason::kObjectsMoving};
  bool state_is_stale = true;
  std::uint64_t visited_in_tick = 0;
  Trail trail;
};

// By the address of their JavaThread.
using WatchedThreads = std::unordered_map<Address, WatchedThread>;

}  // namespace jvmpulse::hotspot
