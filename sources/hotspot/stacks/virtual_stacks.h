#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "sources/hotspot/stacks/stack_tools.h"
#include "sources/hotspot/threads/virtual_thread_sets.h"

namespace jvmpulse::hotspot {

// Its id and name.
ThreadStack describe_virtual_thread(JavaHeap& heap, const JavaObject& thread);

// Counts the virtual threads, and reads an even sample of those that are not mounted.
class VirtualStacks {
 public:
  struct Sweep {
    bool has_threads = false;  // false on a JVM that has never started one
    std::int64_t queued = 0;
    double weight = 1;  // how many threads each of the sample stands for
    std::optional<Problem> unlisted;
  };
  // Whether the thread with this Java id is to be read.
  using IsWanted = std::function<bool(std::int64_t)>;
  using Take = std::function<void(SeenThread)>;

  // The sample has about `most` threads at most.
  VirtualStacks(StackTools& tools, std::size_t most);

  void start_over();
  // Does a millisecond or so of the sweep, and gives its sum once it is done. If it throws, it may be called
  // again. A thread may be given twice.
  std::optional<Sweep> step(const IsWanted& is_wanted, const Take& take);

 private:
  enum class Phase { kSearch, kCount, kSample };
  struct State {
    VirtualState as_virtual = VirtualState::kQueued;
    JavaState as_java = JavaState::kRunnable;
  };

  bool read_statics();
  std::int64_t read_queue(const JavaObject& statics);
  void visit(const std::vector<JavaObject>& threads, const IsWanted& is_wanted, const Take& take);
  std::optional<SeenThread> read(Reference at);

  StackTools& tools_;
  std::size_t most_;
  ClassSearch classes_;
  VirtualThreadSets sets_;
  std::map<std::int64_t, State> states_;  // by the numbers of VirtualThread.state
  std::int64_t terminated_ = 0;

  Phase phase_ = Phase::kSearch;
  Sweep sweep_;
  std::int64_t count_ = 0;
  std::size_t visited_ = 0;
};

}  // namespace jvmpulse::hotspot
