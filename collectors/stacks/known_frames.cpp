#include "collectors/stacks/known_frames.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.h"
#include "collectors/stacks/own_code.h"

namespace jvmpulse {
namespace {

using enum Activity;

// A class and a method, each by the start of its name. A class that starts with a dot is known by the end of
// its name instead, since such libraries are often copied into another package.
template <typename Meaning>
struct KnownFrame {
  bool matches(const JavaMethod& method) const {
    return method.name.starts_with(method_name) &&
           (class_name.front() == '.' ? method.class_name.ends_with(class_name)
                                      : method.class_name.starts_with(class_name));
  }

  std::string_view class_name;
  std::string_view method_name;
  Meaning meaning;
};

// The innermost frame of a thread that is in native code. The first match counts.
constexpr auto kNativeCalls = std::to_array<KnownFrame<Activity>>({
    {"sun.nio.ch.EPoll", "wait", kIdle},
    {"sun.nio.ch.EPollArrayWrapper", "epollWait", kIdle},
    {"sun.nio.ch.EPoll", "epollWait", kIdle},
    {"sun.nio.ch.PollSelectorImpl", "poll", kIdle},
    {"sun.nio.ch.PollArrayWrapper", "poll", kIdle},
    {".channel.epoll.Native", "epoll", kIdle},
    {".uring.Native", "ioUringEnter", kIdle},
    {"org.apache.tomcat.jni.Poll", "poll", kIdle},
    {"org.apache.tomcat.jni.Socket", "accept", kIdle},
    {"sun.nio.ch.Net", "accept", kIdle},
    {"sun.nio.ch.ServerSocketChannelImpl", "accept", kIdle},
    {"sun.nio.ch.UnixDomainSockets", "accept", kIdle},
    {"java.net.PlainSocketImpl", "socketAccept", kIdle},
    {"sun.nio.fs.LinuxWatchService", "poll", kIdle},
    {"java.lang.ref.Reference", "waitForReferencePendingList", kIdle},
    {"java.lang.VirtualThread", "takeVirtualThreadListToUnblock", kIdle},
    {"java.lang.ProcessHandleImpl", "waitForProcessExit", kTask},
    {"java.lang.UNIXProcess", "waitForProcessExit", kTask},
    {"sun.nio.ch.Net", "", kSocket},
    {"sun.nio.ch.SocketDispatcher", "", kSocket},
    {"sun.nio.ch.DatagramChannelImpl", "", kSocket},
    {"sun.nio.ch.DatagramDispatcher", "", kSocket},
    {"sun.nio.ch.UnixDomainSockets", "", kSocket},
    {"java.net.", "", kSocket},
    {"java.io.File", "", kFile},
    {"java.io.RandomAccessFile", "", kFile},
    {"java.io.UnixFileSystem", "", kFile},
    {"java.nio.Mapped", "force", kFile},
    {"sun.nio.ch.File", "", kFile},
    {"sun.nio.ch.UnixFileDispatcherImpl", "", kFile},
    {"sun.nio.fs.", "", kFile},
});

// Callers that change the meaning of such a call.
constexpr auto kCallersOfNativeCode = std::to_array<KnownFrame<Activity>>({
    {"sun.nio.ch.SocketDispatcher", "", kSocket},  // up to JDK 11, it calls the code for files
    {"java.net.ServerSocket", "accept", kIdle},
    {"sun.nio.ch.ServerSocket", "accept", kIdle},
    {"sun.rmi.transport.tcp.TCPTransport", "handleMessages", kIdle},
});

// Why a thread is parked, waits or sleeps. Of those that the application's code has called, the outermost
// counts: a worker that waits for the lock of its empty queue is idle.
constexpr auto kReasonsToWait = std::to_array<KnownFrame<Activity>>({
    {"java.lang.Thread", "sleep", kSleep},
    {"java.lang.VirtualThread", "sleep", kSleep},
    {"java.util.concurrent.locks.Reentrant", "lock", kLock},
    {"java.util.concurrent.locks.Reentrant", "tryLock", kLock},
    {"java.util.concurrent.locks.StampedLock", "", kLock},
    {"java.util.concurrent.Semaphore", "", kLock},
    {"java.lang.Thread", "join", kTask},
    {"java.util.concurrent.FutureTask", "get", kTask},
    {"java.util.concurrent.CompletableFuture", "waitingGet", kTask},
    {"java.util.concurrent.CompletableFuture", "timedGet", kTask},
    {"java.util.concurrent.ForkJoinTask", "awaitDone", kTask},
    {"java.util.concurrent.ForkJoinTask", "external", kTask},
    {"java.util.concurrent.ForkJoinPool", "awaitJoin", kTask},
    {"java.util.concurrent.CountDownLatch", "await", kTask},
    {"java.util.concurrent.ExecutorCompletionService", "", kTask},
    {".LinkedBlockingQueue", "put", kTask},
    {".ArrayBlockingQueue", "put", kTask},
    // A virtual thread parks where a platform thread would be in native code.
    {"sun.nio.ch.Poller", "poll", kSocket},
    {"sun.nio.ch.NioSocketImpl", "park", kSocket},
    {"jdk.internal.net.http.HttpClientImpl", "send", kSocket},
    {"org.apache.tomcat.util.net.NioEndpoint$NioSocketWrapper", "", kSocket},
    {"org.apache.tomcat.util.net.NioBlockingSelector", "", kSocket},
    {"org.eclipse.jetty.server.HttpInput", "read", kSocket},
    {"okhttp3.internal.http2.Http2Stream", "waitForIo", kSocket},
    {"io.grpc.stub.ClientCalls", "blocking", kSocket},
    {"java.net.ServerSocket", "accept", kIdle},
    {"sun.nio.ch.ServerSocket", "accept", kIdle},
    {"sun.nio.ch.SelectorImpl", "select", kIdle},
    {".ThreadPoolExecutor", "getTask", kIdle},
    {"org.jboss.threads.EnhancedQueueExecutor", "park", kIdle},
    {"java.util.concurrent.ForkJoinPool", "awaitWork", kIdle},
    {"java.util.concurrent.DelayQueue", "take", kIdle},
    {"java.util.concurrent.DelayQueue", "poll", kIdle},
    {"java.util.concurrent.SynchronousQueue", "take", kIdle},
    {"java.util.concurrent.SynchronousQueue", "poll", kIdle},
    {"java.util.concurrent.LinkedTransferQueue", "take", kIdle},
    {"java.util.concurrent.LinkedTransferQueue", "poll", kIdle},
    {".LinkedBlockingQueue", "take", kIdle},
    {".LinkedBlockingQueue", "poll", kIdle},
    {".LinkedBlockingDeque", "take", kIdle},
    {".LinkedBlockingDeque", "poll", kIdle},
    {".ArrayBlockingQueue", "take", kIdle},
    {".ArrayBlockingQueue", "poll", kIdle},
    {".PriorityBlockingQueue", "take", kIdle},
    {".PriorityBlockingQueue", "poll", kIdle},
    {"java.lang.ref.ReferenceQueue", "remove", kIdle},
    {"org.eclipse.jetty.util.thread.QueuedThreadPool", "idleJobPoll", kIdle},
    {"org.eclipse.jetty.util.thread.ReservedThreadExecutor", "reservedWait", kIdle},
    {"org.eclipse.jetty.util.thread.ReservedThreadExecutor", "waitForTask", kIdle},
    {".SingleThreadEventExecutor", "takeTask", kIdle},
    {".HashedWheelTimer$Worker", "waitForNextTick", kIdle},
    {"com.lmax.disruptor.", "waitFor", kIdle},
});

constexpr std::string_view kDbcp = "DBCP";
constexpr std::string_view kHttpClient = "Apache HttpClient";

constexpr auto kBorrowers = std::to_array<KnownFrame<std::string_view>>({
    {".hikari.util.ConcurrentBag", "borrow", kHikari},
    {".dbcp2.PoolingDataSource", "getConnection", kDbcp},
    {".dbcp.PoolingDataSource", "getConnection", kDbcp},
    {".pool2.impl.GenericObjectPool", "borrowObject", kCommonsPool},
    {".pool2.impl.GenericKeyedObjectPool", "borrowObject", kCommonsPool},
    {".http.pool.AbstractConnPool", "getPoolEntryBlocking", kHttpClient},
    {".InternalExecRuntime", "acquireEndpoint", kHttpClient},
});

// Parts of the names of the classes through which a borrowed connection is used.
struct ConnectionUser {
  std::string_view library;
  std::string_view class_part;
};
constexpr auto kConnectionUsers = std::to_array<ConnectionUser>({
    {kHikari, ".hikari.pool.Proxy"},
    {kHikari, ".hikari.pool.HikariProxy"},
    {kDbcp, ".dbcp2.Delegating"},
    {kDbcp, ".dbcp.Delegating"},
    {kCommonsPool, "redis.clients.jedis.Connection"},
    {kHttpClient, ".HttpRequestExecutor"},
    {kHttpClient, ".EofSensorInputStream"},
    {kHttpClient, "HttpClientConnectionOperator"},
});

constexpr auto kConnectionOpeners = std::to_array<ConnectionUser>({
    {kHikari, ".hikari.pool.HikariPool$PoolEntryCreator"},
    {kDbcp, ".PoolableConnectionFactory"},
});
// Between its statements, a transaction keeps its connection.
constexpr auto kTransactionClasses = std::to_array<std::string_view>(
    {"org.springframework.transaction.", "org.springframework.jdbc.core.", "org.hibernate.", "org.jooq."});

constexpr auto kServerClasses = std::to_array<std::string_view>(
    {"org.apache.coyote.", "org.eclipse.jetty.server.", "io.undertow.server.", "sun.net.httpserver.",
     "org.glassfish.grizzly.", "io.helidon.webserver.", "io.grpc.internal.ServerImpl", "io.vertx.ext.web.",
     "org.jboss.resteasy.", "reactor.netty.http.server.", "kafka.server.KafkaApis",
     "kafka.server.ControllerApis"});

constexpr auto kWorkerLoops = std::to_array<KnownFrame<WorkerKind>>({
    {".channel.nio.NioEventLoop", "run", WorkerKind::kEventLoop},
    {".channel.epoll.EpollEventLoop", "run", WorkerKind::kEventLoop},
    {".uring.IOUringEventLoop", "run", WorkerKind::kEventLoop},
    {".channel.SingleThreadIoEventLoop", "run", WorkerKind::kEventLoop},
    {"org.xnio.nio.WorkerThread", "run", WorkerKind::kEventLoop},
    {".ThreadPoolExecutor", "runWorker", WorkerKind::kExecutor},
    {"org.jboss.threads.EnhancedQueueExecutor$ThreadBody", "run", WorkerKind::kJBoss},
    {"java.util.concurrent.ForkJoinWorkerThread", "run", WorkerKind::kForkJoin},
    {"org.eclipse.jetty.util.thread.QueuedThreadPool$", "run", WorkerKind::kJetty},
});

template <typename Meaning, std::size_t kSize>
std::optional<Meaning> meaning_of(const StackFrame& frame,
                                  const std::array<KnownFrame<Meaning>, kSize>& table) {
  const auto found = std::ranges::find_if(
      table, [&](const KnownFrame<Meaning>& known) { return known.matches(*frame.method); });
  return found == table.end() ? std::nullopt : std::optional(found->meaning);
}

template <typename Meaning, std::size_t kSize>
std::optional<Meaning> innermost_meaning(std::span<const StackFrame> frames,
                                         const std::array<KnownFrame<Meaning>, kSize>& table) {
  for (const StackFrame& frame : frames) {
    if (const auto meaning = meaning_of(frame, table)) return meaning;
  }
  return std::nullopt;
}

bool has_class_among(std::span<const StackFrame> frames, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(frames, [&](const StackFrame& frame) {
    return std::ranges::any_of(
        prefixes, [&](std::string_view prefix) { return frame.method->class_name.starts_with(prefix); });
  });
}

bool has_class_of(std::string_view library, const JavaStack& stack, std::span<const ConnectionUser> table) {
  return std::ranges::any_of(table, [&](const ConnectionUser& user) {
    return user.library == library && std::ranges::any_of(stack, [&](const StackFrame& frame) {
             return contains(frame.method->class_name, user.class_part);
           });
  });
}

// What the application's code has called. A deep stack tells no more than its top.
std::span<const StackFrame> called_by_own_code(const JavaStack& stack) {
  constexpr std::size_t kMostFrames = 24;
  const auto top = std::span(stack).first(std::min(stack.size(), kMostFrames));
  return {top.begin(),
          std::ranges::find_if(top, [](const StackFrame& frame) { return is_own_code(*frame.method); })};
}

// Between tasks, the workers of older JDKs park in the loop itself.
bool parks_in_worker_loop(std::span<const StackFrame> frames) {
  const auto caller = std::ranges::find_if(frames, [](const StackFrame& frame) {
    return !frame.method->class_name.ends_with("Unsafe") &&
           !frame.method->class_name.ends_with("LockSupport");
  });
  return caller != frames.end() && caller->method->class_name == "java.util.concurrent.ForkJoinPool" &&
         caller->method->name == "runWorker";
}

bool is_waiting_call(const JavaMethod& method) {
  return (method.class_name.ends_with(".Unsafe") && method.name == "park") ||
         (method.class_name == "java.lang.Object" && method.name.starts_with("wait")) ||
         (method.class_name == "java.lang.Thread" && method.name.starts_with("sleep"));
}

// These libraries use sockets that never block.
bool is_nonblocking_io(std::span<const StackFrame> frames) {
  constexpr auto kLibraries =
      std::to_array<std::string_view>({"io.netty.", "io.grpc.netty.", "org.xnio.", "org.eclipse.jetty.io.",
                                       "org.apache.tomcat.util.net.", "org.apache.kafka.common.network."});
  const auto caller = std::ranges::find_if(frames, [](const StackFrame& frame) {
    return !frame.method->class_name.starts_with("sun.nio.ch.") || frame.method->name.starts_with("poll");
  });
  return caller != frames.end() && has_class_among({caller, 1}, kLibraries);
}

Activity activity_in_native_code(const JavaStack& stack) {
  constexpr std::size_t kNearestCallers = 10;
  const auto activity =
      stack.front().method->is_native ? meaning_of(stack.front(), kNativeCalls) : std::nullopt;
  if (!activity) return kRunning;
  const auto frames = called_by_own_code(stack);
  if (activity != kIdle && is_nonblocking_io(frames)) return kRunning;
  return innermost_meaning(frames.first(std::min(frames.size(), kNearestCallers)), kCallersOfNativeCode)
      .value_or(*activity);
}

// An event loop waits for work in native code, and a request is work already.
bool may_be_idle(const JavaStack& stack) {
  const StackFrame* own = first_own_frame(stack);
  return worker_kind_of(stack) != WorkerKind::kEventLoop &&
         (own == nullptr || !has_class_among({own, stack.data() + stack.size()}, kServerClasses));
}

Activity activity_while_waiting(const JavaStack& stack, bool waits_for_lock) {
  const auto frames = called_by_own_code(stack);
  if (innermost_meaning(frames, kBorrowers)) return kConnectionPool;
  const auto outermost = std::find_if(frames.rbegin(), frames.rend(), [&](const StackFrame& frame) {
    const auto reason = meaning_of(frame, kReasonsToWait);
    return reason == kIdle ? may_be_idle(stack) : reason && !waits_for_lock;
  });
  if (outermost != frames.rend()) return *meaning_of(*outermost, kReasonsToWait);
  if (waits_for_lock) return kLock;
  // A library's own thread that waits on a condition has nothing to do.
  const bool has_no_task = parks_in_worker_loop(frames) || first_own_frame(stack) == nullptr;
  return has_no_task && may_be_idle(stack) ? kIdle : kTask;
}

}  // namespace

std::optional<Activity> activity_of(const ThreadStack& thread) {
  using Kind = LockWait::Kind;
  const bool waits_for_lock =
      thread.state == JavaState::kBlocked || thread.virtual_state == VirtualState::kBlocked ||
      (thread.waits_for &&
       (thread.waits_for->kind == Kind::kEnterMonitor || thread.waits_for->kind == Kind::kClassInitialiser));
  if (thread.carries != 0) return kRunning;
  if (thread.virtual_state == VirtualState::kQueued) return kTask;
  if (!thread.stack) {
    if (waits_for_lock) return kLock;
    const bool runs = thread.stack.failed_with(Reason::kThreadRuns) || thread.state == JavaState::kRunnable;
    return runs ? std::optional(kRunning) : std::nullopt;
  }
  if (thread.stack->empty()) return std::nullopt;
  const bool waits = waits_for_lock || is_waiting_call(*thread.stack->front().method) ||
                     thread.virtual_state == VirtualState::kParked ||
                     thread.virtual_state == VirtualState::kWaiting;
  return waits ? activity_while_waiting(*thread.stack, waits_for_lock)
               : activity_in_native_code(*thread.stack);
}

std::string_view io_verb_of(const JavaStack& stack) {
  for (const StackFrame& frame : called_by_own_code(stack)) {
    const std::string& name = frame.method->name;
    if (name.starts_with("read") || contains(name, "Read")) return "read";
    if (name.starts_with("write") || contains(name, "Write")) return "write";
    if (name.starts_with("connect") || name.starts_with("open") || contains(name, "Connect")) return "open";
  }
  return "";
}

std::string_view connection_pool_of(const JavaStack& stack) {
  const auto frames = called_by_own_code(stack);
  // DBCP is built on Commons Pool.
  const auto outermost = std::find_if(frames.rbegin(), frames.rend(), [](const StackFrame& frame) {
    return meaning_of(frame, kBorrowers).has_value();
  });
  return outermost == frames.rend() ? "" : *meaning_of(*outermost, kBorrowers);
}

bool uses_connection_of(std::string_view library, const JavaStack& stack) {
  return has_class_of(library, stack, kConnectionUsers) ||
         ((library == kHikari || library == kDbcp) && has_class_among(stack, kTransactionClasses));
}

bool opens_connection_of(std::string_view library, const JavaStack& stack) {
  return has_class_of(library, stack, kConnectionOpeners);
}

bool awaits_child_process(const JavaStack& stack) {
  return std::ranges::any_of(stack, [](const StackFrame& frame) {
    const JavaMethod& method = *frame.method;
    return method.name == "waitFor" &&
           (method.class_name == "java.lang.ProcessImpl" || method.class_name == "java.lang.UNIXProcess");
  });
}

bool awaits_fork_join(const JavaStack& stack) {
  constexpr auto kFutures = std::to_array<std::string_view>(
      {"java.util.concurrent.ForkJoinTask", "java.util.concurrent.CompletableFuture"});
  return has_class_among(called_by_own_code(stack), kFutures);
}

bool serves_requests(const JavaStack& stack) { return has_class_among(stack, kServerClasses); }

WorkerKind worker_kind_of(const JavaStack& stack) {
  constexpr std::size_t kOuterFrames = 10;
  const auto outer = std::span(stack).last(std::min(stack.size(), kOuterFrames));
  return innermost_meaning(outer, kWorkerLoops).value_or(WorkerKind::kNone);
}

bool awaits_jetty_job(const JavaStack& stack) {
  return std::ranges::any_of(stack,
                             [](const StackFrame& frame) { return frame.method->name == "idleJobPoll"; });
}

}  // namespace jvmpulse
