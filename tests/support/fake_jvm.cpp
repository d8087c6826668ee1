#include "tests/support/fake_jvm.h"

#include <fmt/core.h>

#include "sources/linux/proc/process_files.h"

namespace jvmpulse {

FakeJvm::FakeJvm(const FileTree& tree, int pid, std::vector<std::string> arguments, Vm vm)
    : tree_(tree), proc_(fmt::format("proc/{}/", pid)) {
  tree.write("root/app/.keep", "");
  write_proc(
      "stat",
      fmt::format("{} (java) S 1 1 1 0 -1 0 0 0 0 0 5 5 0 0 20 0 19 0 0 1000 100 0 0 0 0 0 0 0\n", pid));
  write_proc("status",
             fmt::format("Uid:\t1000\t1000\t1000\t1000\nGid:\t1000\t1000\t1000\t1000\nNSpid:\t{}\t7\n", pid));
  write_proc("maps", "");
  write_proc("fd/.keep", "");
  tree.link(proc_ + "root", tree.path("root"));
  tree.link(proc_ + "cwd", tree.path("root/app"));
  process =
      std::make_shared<Process>(std::move(*Process::open(*Host::open(tree.path("proc"), tree.path()), pid)));
  process->arguments = std::move(arguments);
  process->vm = vm;
}

void FakeJvm::write_proc(const std::string& name, const std::string& content) const {
  tree_.write(proc_ + name, content);
}

void FakeJvm::hold_open(int descriptor, const std::string& name) const {
  tree_.link(fmt::format("{}fd/{}", proc_, descriptor), tree_.path(name));
  write_proc(fmt::format("fdinfo/{}", descriptor), "pos:\t0\nflags:\t0102001\n");
}

void FakeJvm::start_now() const {
  process->started = std::chrono::ceil<ClockTicks>(std::chrono::system_clock::now() - started_at(*process));
}

void FakeJvm::hide_open_files() const { tree_.remove(proc_ + "fd"); }

}  // namespace jvmpulse
