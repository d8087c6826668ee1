#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <string_view>

#include "base/text.h"
#include "tests/support/fake_machine.h"

namespace jvmpulse {

// The files of a real node's "pod" or "container", as the cgroup `folder`.
inline void copy_captured_cgroup(const FileTree& tree, const std::string& which, const std::string& folder) {
  const std::string captured = read_text(source_path("tests/data/node/" + which + ".cgroup-files"));
  std::map<std::string, std::string> files;
  for (std::string_view rest = captured; !rest.empty();) {
    std::string_view line = next_line(rest);
    std::string& text = files[folder + '/' + std::string(next_field(line, ':'))];
    text.append(line).append("\n");
  }
  for (const auto& [name, text] : files) tree.write(name, text);
}

// A JVM, pid 100, on a machine whose cgroups a test lays out.
class NodeFixture : public testing::Test {
 protected:
  NodeFixture() {
    machine.start(100, {"java", "-Xmx1g", "-XX:MaxMetaspaceSize=64M", "-Xmx512m", "Shop", "-Xmx9g"});
  }

  void place_in(const std::string& membership) const { machine.tree.write("proc/100/cgroup", membership); }
  void write(const std::string& name, const std::string& text) const {
    machine.tree.write("sys/fs/cgroup/" + name, text);
  }
  void mount_v1_beside_v2() const {
    machine.tree.write("proc/self/mountinfo",
                       "30 25 0:26 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
                       "31 25 0:27 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
                       "32 25 0:28 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n");
    write("memory/release_agent", "\n");
  }
  void copy_captured(const std::string& which, const std::string& folder) const {
    copy_captured_cgroup(machine.tree, which, "sys/fs/cgroup/" + folder);
  }

  FakeMachine machine;
};

}  // namespace jvmpulse
