#pragma once

#include <optional>
#include <string_view>

#include "model/activity.h"
#include "sources/hotspot/stacks/thread_dump.h"

namespace jvmpulse {

// Empty for a thread that has no Java frames, or that waits with a stack that could not be read.
std::optional<Activity> activity_of(const ThreadStack& thread);

// "read", "write" or "open", for a stack that waits for a socket or a file; else empty.
std::string_view io_verb_of(const JavaStack& stack);

inline constexpr std::string_view kHikari = "HikariCP";
// It pools anything, so those that use what it lends are not always known.
inline constexpr std::string_view kCommonsPool = "Commons Pool";

// The library whose pool of connections a stack is borrowing from, as in "HikariCP"; else empty.
std::string_view connection_pool_of(const JavaStack& stack);

// Whether it is in a call or a transaction on a connection of such a library, and whether it opens one.
bool uses_connection_of(std::string_view library, const JavaStack& stack);
bool opens_connection_of(std::string_view library, const JavaStack& stack);

// Whether it waits for what, by default, a ForkJoinPool completes.
bool awaits_fork_join(const JavaStack& stack);

bool awaits_child_process(const JavaStack& stack);

// Whether a known server has called it.
bool serves_requests(const JavaStack& stack);

// What kind of worker a thread is, by its outer frames.
enum class WorkerKind { kNone, kExecutor, kForkJoin, kJetty, kJBoss, kEventLoop };
WorkerKind worker_kind_of(const JavaStack& stack);
// Jetty's selectors, acceptors and reserved threads are idle too, but take no job from its queue.
bool awaits_jetty_job(const JavaStack& stack);

}  // namespace jvmpulse
