#pragma once

#include <optional>
#include <string_view>

#include "model/activity.h"
#include "sources/hotspot/stacks/thread_dump.h"

namespace jvmpulse {

// Empty for a thread that has no Java frames, or that waits with a stack that could not be read.
std::optional<Activity> activity_of(const ThreadStack& thread);

// The library whose pool of connections a stack is borrowing from, as in "HikariCP"; else empty.
std::string_view connection_pool_of(const JavaStack& stack);

// Whether it is in a call of a client that such a library lends connections to: JDBC or HTTP.
bool uses_connection_of(std::string_view library, const JavaStack& stack);

// What kind of worker a thread is, by its outer frames.
enum class WorkerKind { kNone, kExecutor, kForkJoin, kJetty, kEventLoop };
WorkerKind worker_kind_of(const JavaStack& stack);

}  // namespace jvmpulse
