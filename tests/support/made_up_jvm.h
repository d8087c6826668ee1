#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string_view>

#include "tests/support/lone_collector.h"

namespace jvmpulse {

// A JVM with a fixed heap of 600 MiB in a container of 1000 MiB, on a machine of 24,000, whose facts a test
// changes.
class MadeUpJvm : public testing::Test {
 protected:
  static constexpr double kMiB = 1 << 20;

  explicit MadeUpJvm(std::string_view collector) : collector_(collector) {}

  // Calls `change` before each tick.
  void run(
      int seconds, const std::function<void()>& change = [] {}) {
    for (int second = 0; second < seconds; ++second) {
      change();
      facts_.now += std::chrono::seconds(1);
      reading.at = facts_.now;
      reading.process = ProcessMemory{.anonymous = resident * kMiB};
      container.unreclaimable = (resident + others) * kMiB;
      if (reading.cgroup) reading.cgroup = std::optional(container);
      facts_.resources = reading;
      facts_.machine = MachineReading{
          .memory = MachineMemory{24'000 * kMiB, (24'000 - resident - others - neighbours) * kMiB}};
      facts_.hotspot = hotspot;
      facts_.options = options;
      facts_.jvm_stats = has_counters ? Result(stats) : Result<JvmStats>();
      reason = collector_.collect(facts_, {}, figures, report).reason;
    }
  }

  const Facts& facts() const { return facts_; }
  MemoryUse& eden() { return stats.pools.front().use; }
  MemoryUse& old() { return stats.pools.back().use; }

  double resident = 100;  // in MiB, as are the next two
  double others = 0;      // in its container
  double neighbours = 0;  // on its machine
  bool has_counters = true;
  CgroupMemory container{.limit = 1000 * kMiB};
  ResourceReading reading{.cgroup = std::optional(container), .file_descriptors = Allowance{10, 1000}};
  LaunchOptions options;
  Result<HotSpotReading> hotspot;
  JvmStats stats{.gc = GcKind::kSerial,
                 .heap = MemoryUse{10 * kMiB, 600 * kMiB, 600 * kMiB},
                 .pools = {{"eden", {10 * kMiB, 400 * kMiB}}, {"old", {0, 200 * kMiB}}},
                 .collections = {{"young"}}};

  Reason reason = Reason::kNotRead;
  Figures figures;
  Report report;

 private:
  LoneCollector collector_;
  Facts facts_;
};

}  // namespace jvmpulse
