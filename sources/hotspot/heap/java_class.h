#pragma once

#include <array>
#include <string>

#include "sources/hotspot/memory/memory.h"

namespace jvmpulse::hotspot {

// Every field of a Java object that is ever looked at. The heap holds users' secrets: keep this list short.
enum class Field {
  // String, and the atomic numbers
  kValue,
  kCoder,
  // Thread
  kName,
  kEetop,
  kHolder,
  kThreadStatus,
  kParkBlocker,
  kTask,
  kThreadId,
  kCarrier,
  kDaemon,
  kPriority,
  // the frames of a virtual thread, and its scheduler
  kContinuation,
  kTail,
  kParent,
  kChunkSize,
  kChunkSp,
  kChunkBottom,
  kQueues,
  kQueueTop,
  kQueueBase,
  // the sets in which the JDK keeps its virtual threads
  kThreads,
  kMap,
  kTable,
  kKey,
  kNext,
  kFirst,
  kReferent,
  kBaseCount,
  kCounterCells,
  // locks
  kExclusiveOwnerThread,
  kState,
  // ThreadPoolExecutor, its workers, and what wraps them
  kWrapped,
  kOuter,
  kCompletedTasks,
  kCtl,
  kMaximumPoolSize,
  kWorkQueue,
  kCount,
  // from a scheduled task of HikariCP to the counts of its pool
  kQueue,
  kCallable,
  kConnectionBag,
  kSharedList,
  kArray,
  kWaiters,
  kConfig,
  // static
  kReservedMemory,
  kTotalCapacity,
  kTotalSize,
  kDirectMemory,
  kProcessors,
  kPendingFinalizers,
  kRootThreads,
  kContainers,
  kParked,
  kPinned,
  kBlocked,
  kTimedParked,
  kWait,
  kTimedWait,
  kTerminated,
  kScheduler,
  // static, in Netty
  kNettyCounter,
  kNettyLimit,
  kNettyCleaner,
  kEnd,
};

struct FieldPlace {
  std::uint32_t offset = 0;
  char type = 0;  // the first letter of its signature; 0 if the class has no such field
};

struct JavaClass {
  const FieldPlace& operator[](Field field) const { return fields.at(static_cast<std::size_t>(field)); }
  bool has(Field field) const { return (*this)[field].type != 0; }

  Address address = 0;
  std::string name;  // printable, such as "java.lang.Thread"
  bool is_thread = false;
  std::uint32_t instance_size = 0;                                       // in bytes; 0 for an array
  std::uint32_t elements_at = 0;                                         // in an array; 0 for any other class
  std::array<FieldPlace, static_cast<std::size_t>(Field::kEnd)> fields;  // inherited ones too
};

}  // namespace jvmpulse::hotspot
