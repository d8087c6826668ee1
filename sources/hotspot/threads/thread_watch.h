#pragma once

#include <set>

#include "sources/hotspot/threads/executors.h"
#include "sources/hotspot/threads/kernel_threads.h"
#include "sources/hotspot/threads/lock_graph.h"
#include "sources/hotspot/threads/monitors.h"

namespace jvmpulse::hotspot {

// The Java threads of a JVM, mostly without reading every thread.
//
// A probe of a thread is one read, and many go in a batch. Only one whose probe has changed is examined,
// which follows its objects through the heap. Threads that ran lately or wait for a lock are probed in
// every tick. The others take turns whenever the kernel cannot tell that they have not run.
class ThreadWatch {
 public:
  using Time = std::chrono::nanoseconds;
  static constexpr Time kProbeAllWithin = std::chrono::seconds(5);
  // Another thread may notify or rename a thread that does not run.
  static constexpr Time kExamineNotifiableWithin = std::chrono::minutes(1);
  static constexpr Time kExamineAllWithin = std::chrono::minutes(30);
  static constexpr Time kWarmFor = std::chrono::seconds(10);
  // What was last read of a thread that has run since serves for so long.
  static constexpr Time kServesFor = std::chrono::seconds(5);

  ThreadWatch(MemoryReader& memory, const HotSpotJvm& jvm, KernelThreads& kernel);

  JavaThreads read(Time now);
  std::vector<LongWait> long_waits() const { return list_long_waits(threads_, waiters_); }

 private:
  struct Examination;

  // thread_watch.cpp: which threads are read
  void refresh_list();
  void visit_newest();
  void note_those_that_ran();
  void visit_due();
  std::size_t turns_due(std::size_t threads, Time within) const;
  void take_turns(std::size_t& cursor, std::size_t count, std::vector<Address>& due) const;
  void take_turns_of_notifiable(std::vector<Address>& due);
  void forget(Address address);
  std::optional<Problem> cool_and_explain_unread();
  std::optional<Problem> why_unchecked(std::optional<Problem> unread) const;
  Result<std::vector<Executor>> list_executors() const;

  // thread_visit.cpp: how one is read
  void visit(Address address, const ThreadProbe& probe, bool insist);
  bool identify(Address address, const ThreadProbe& probe);
  Examination examine(Address address, const WatchedThread& thread, const ThreadProbe& probe,
                      bool reread_name);
  void accept(Address address, WatchedThread& thread, const Examination& seen);
  void accept_wait(Address address, WatchedThread& thread, const std::optional<AwaitedLock>& lock);

  MemoryReader& memory_;
  JavaHeap heap_;
  KernelThreads& kernel_;
  NativeThreads native_;
  Monitors monitors_;
  Executors executors_;

  std::vector<Address> list_;
  bool list_in_doubt_ = true;
  Time listed_at_{};
  WatchedThreads threads_;
  std::unordered_map<int, Address> by_tid_;
  std::vector<Address> ran_;        // since they were last probed
  std::size_t probes_owed_ = 0;     // to those that may have run
  std::set<Address> notifiable_;    // in Object.wait(), or with a name that is yet to be read
  std::set<Address> warm_;          // ran lately, or yet to be read
  std::set<Address> waiters_;       // for a lock
  std::map<Address, Time> hidden_;  // since when ZGC has hidden what work they do
  std::size_t next_probe_ = 0;
  std::size_t next_examination_ = 0;
  Address last_notifiable_ = 0;
  std::uint64_t tick_ = 0;
  Time now_{};
  Time first_at_{};
  Time elapsed_{};
  bool heap_is_still_ = false;
  // These wait until a read succeeds.
  std::set<Address> changed_;
  std::vector<int> ended_;
};

// What the heap said of a thread. A part that could not be read is a problem.
struct ThreadWatch::Examination {
  JavaState state = JavaState::kUnknown;
  bool is_unused = false;
  bool awaits_notify = false;
  Address name_at = 0;
  std::optional<std::string> name;  // if it was read anew
  Result<std::optional<AwaitedLock>> lock;
  Result<std::optional<WorkerReading>> worker;
  std::optional<Executor> executor;
  std::uint32_t collections = 0;
};

}  // namespace jvmpulse::hotspot
