#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sources/linux/proc/process.h"
#include "tests/support/files.h"

namespace jvmpulse {

// A JVM that exists only as files in `tree`: its /proc/PID under proc/, its root under root/, and its working
// directory root/app. It started at boot and is pid 7 in its own namespace.
class FakeJvm {
 public:
  FakeJvm(const FileTree& tree, int pid, std::vector<std::string> arguments, Vm vm = Vm::kHotSpot);

  void write_proc(const std::string& name, const std::string& content) const;
  // `name` is a path in the tree.
  void hold_open(int descriptor, const std::string& name) const;
  void hide_open_files() const;
  // So that the files written so far are older than it.
  void start_now() const;

  std::shared_ptr<Process> process;

 private:
  const FileTree& tree_;
  std::string proc_;
};

}  // namespace jvmpulse
