#include "tests/support/fake_machine.h"

#include <fmt/format.h>
#include <sys/stat.h>

namespace jvmpulse {
namespace {

std::int64_t in_clock_ticks(FakeMachine::Time time) { return std::chrono::floor<ClockTicks>(time).count(); }

std::string stat_line(int id, const FakeMachine::Thread& thread, FakeMachine::Time cpu, std::size_t threads) {
  return fmt::format("{} ({}) S 1 1 1 0 -1 0 0 0 0 0 {} 0 0 0 20 0 {} 0 {} 1000 0 0 0\n", id,
                     thread.name.substr(0, 15), in_clock_ticks(cpu), threads, in_clock_ticks(thread.started));
}

}  // namespace

FakeMachine::FakeMachine() {
  tree.write("proc/self/mountinfo", "30 25 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n");
  tree.write("sys/fs/cgroup/cgroup.controllers", "cpuset cpu\n");
  tree.write("proc/meminfo", "MemTotal: 16777216 kB\nMemAvailable: 12582912 kB\n");
  tree.write("proc/sys/vm/max_map_count", "65530\n");
  advance({});
}

std::shared_ptr<const Host> FakeMachine::host() const {
  return *Host::open(tree.path("proc"), tree.path("sys"), clock());
}

std::shared_ptr<const Process> FakeMachine::open(int pid) const {
  return std::make_shared<const Process>(std::move(*Process::open(host(), pid)));
}

void FakeMachine::advance(Time span) {
  now_ += span;
  tree.write("proc/stat",
             fmt::format("cpu  {} 0 0 {} 0 0 0 0 0 0\ncpu0 0\ncpu1 0\ncpu2 0\ncpu3 0\nbtime 1700000000\n",
                         in_clock_ticks(busy_), in_clock_ticks(4 * now_ - busy_)));
}

void FakeMachine::start(int pid, const std::vector<std::string>& arguments, bool is_jvm) {
  const std::string folder = fmt::format("proc/{}/", pid);
  tree.write(folder + "cmdline", fmt::format("{}", fmt::join(arguments, std::string(1, '\0'))));
  tree.write(folder + "status",
             fmt::format("NSpid:\t{}\nRssAnon:\t65536 kB\nVmSwap:\t0 kB\nCpus_allowed_list:\t0-3\n", pid));
  tree.write(folder + "limits", "Max open files  1024  4096  files\n");
  tree.write(folder + "fd/0", "");
  tree.write(folder + "cgroup", "0::/\n");
  tree.write(folder + "maps",
             fmt::format("7f00-7f10 r-xp 0 08:01 1 /lib/{}\n", is_jvm ? "libjvm.so" : "libc.so"));
  spawn(pid, pid, arguments.front().substr(arguments.front().rfind('/') + 1));
  if (is_jvm) spawn(pid, pid + 1, "VM Thread");
}

void FakeMachine::end(int pid) {
  processes_.erase(pid);
  tree.remove(fmt::format("proc/{}", pid));
}

void FakeMachine::spawn(int pid, int tid, const std::string& name) {
  processes_[pid].threads.try_emplace(tid, Thread{.started = now_}).first->second.name = name;
  write_thread(pid, tid);
}

void FakeMachine::run(int pid, int tid, Time cpu, Time runqueue) {
  FakeProcess& process = processes_.at(pid);
  process.threads.at(tid).run += cpu;
  process.threads.at(tid).runqueue += runqueue;
  process.cpu += cpu;
  busy_ += cpu;
  write_thread(pid, tid);
}

void FakeMachine::end_thread(int pid, int tid) {
  processes_.at(pid).threads.erase(tid);
  tree.remove(fmt::format("proc/{}/task/{}", pid, tid));
  write_process(pid);
}

void FakeMachine::publish_counters(int pid, const FakeCounters& counters) const {
  const std::string file = fmt::format("/tmp/hsperfdata_app/{}", pid);
  const std::string in_tree = fmt::format("proc/{}/root{}", pid, file);
  tree.write(in_tree, counters.bytes());
  struct stat status {};
  ::stat(tree.path(in_tree).c_str(), &status);
  tree.write(fmt::format("proc/{}/maps", pid),
             fmt::format("7f00-7f10 r-xp 0 08:01 1 /lib/libjvm.so\n7f10-7f18 rw-s 0 08:01 {} {}\n",
                         status.st_ino, file));
}

void FakeMachine::write_thread(int pid, int tid) const {
  const Thread& thread = threads(pid).at(tid);
  const std::string folder = fmt::format("proc/{}/task/{}/", pid, tid);
  tree.write(folder + "stat", stat_line(tid, thread, thread.run, threads(pid).size()));
  if (has_schedstat)
    tree.write(folder + "schedstat", fmt::format("{} {} 1\n", thread.run.count(), thread.runqueue.count()));
  write_process(pid);
}

void FakeMachine::write_process(int pid) const {
  const FakeProcess& process = processes_.at(pid);
  tree.write(fmt::format("proc/{}/stat", pid),
             stat_line(pid, process.threads.at(pid), process.cpu, process.threads.size()));
}

}  // namespace jvmpulse
