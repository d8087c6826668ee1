#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "sources/linux/proc/process.h"
#include "tests/support/fake_counters.h"
#include "tests/support/files.h"

namespace jvmpulse {

// A machine with four CPUs that exists only as the files of its proc/ and sys/, and whose clock a test moves.
class FakeMachine {
 public:
  using Time = std::chrono::nanoseconds;
  struct Thread {
    std::string name;
    Time started{};
    Time run{};
    Time runqueue{};
  };

  FakeMachine();

  MonotonicClock clock() const {
    return [this] { return now_; };
  }
  std::shared_ptr<const Host> host() const;
  std::shared_ptr<const Process> open(int pid) const;
  // The machine is as busy as its processes were since the last call.
  void advance(Time span);

  // With an existing pid, this is an exec. A JVM gets a second thread, "VM Thread", numbered pid + 1.
  void start(int pid, const std::vector<std::string>& arguments, bool is_jvm = true);
  void end(int pid);
  // With an existing tid, this renames it.
  void spawn(int pid, int tid, const std::string& name);
  void run(int pid, int tid, Time cpu, Time runqueue = {});
  void end_thread(int pid, int tid);
  // Gives the JVM an hsperfdata file, or rewrites it.
  void publish_counters(int pid, const FakeCounters& counters) const;
  const std::map<int, Thread>& threads(int pid) const { return processes_.at(pid).threads; }

  FileTree tree;
  bool has_schedstat = true;

 private:
  struct FakeProcess {
    std::map<int, Thread> threads;
    Time cpu{};
  };

  void write_thread(int pid, int tid) const;
  void write_process(int pid) const;

  Time now_ = std::chrono::seconds(1000);
  Time busy_{};
  std::map<int, FakeProcess> processes_;
};

}  // namespace jvmpulse
