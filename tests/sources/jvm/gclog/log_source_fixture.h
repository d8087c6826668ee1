#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "sources/jvm/gclog/locate/log_assigner.h"
#include "sources/jvm/gclog/tail/gc_log_source.h"
#include "tests/support/fake_jvm.h"

namespace jvmpulse {

// For tests of finding and following logs. The node's logs are in host/var/log of the tree.
class LogSourceFixture : public testing::Test {
 protected:
  // A pause's id is also the second of uptime in which it ends.
  static std::string terse_pauses(int first, int count) {
    std::string text;
    for (int id = first; id < first + count; ++id) {
      text += fmt::format(
          "[{0}.500s][info][gc] GC({0}) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(64M) 1.500ms\n",
          id);
    }
    return text;
  }

  static std::string terse_log(int pauses) {
    return "[0.004s][info][gc] Using G1\n" + terse_pauses(0, pauses);
  }

  static Result<GcLogBatch> read_unaided(const FakeJvm& jvm) {
    return GcLogSource(jvm.process, std::make_shared<LogSlot>()).read();
  }

  void use_own_host(const FakeJvm& jvm) const {
    jvm.process->host = *Host::open(
        tree.path("proc"), tree.path(), [this] { return now_; }, tree.path("host/var/log"));
  }

  // The pauses that come in that many ticks of a second, by the clock of `use_own_host`.
  std::vector<int> ids_within(GcLogSource& source, int seconds) {
    std::vector<int> ids;
    for (int tick = 0; tick < seconds; ++tick) {
      now_ += std::chrono::seconds(1);
      const auto batch = source.read();
      if (!batch) continue;
      last = *batch;
      losses += last.losses;
      for (const GcPause& pause : last.pauses)
        ids.push_back(static_cast<int>(pause.end_uptime.value_or(Seconds(-1)).count()));
    }
    return ids;
  }

  void age(const std::string& name, int seconds = 5) const {
    std::filesystem::last_write_time(
        tree.path(name), std::filesystem::file_time_type::clock::now() - std::chrono::seconds(seconds));
  }

  const FileTree tree;
  std::vector<std::string> patterns{tree.path("volume/*.log")};
  LogAssigner assigner;
  GcLogBatch last;
  GcLogLosses losses;

 private:
  std::chrono::nanoseconds now_ = std::chrono::hours(1);  // the age of a FakeJvm
};

}  // namespace jvmpulse
