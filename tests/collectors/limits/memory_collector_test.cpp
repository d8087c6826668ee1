#include "collectors/limits/memory_collector.h"

#include "tests/support/made_up_jvm.h"

namespace jvmpulse {
namespace {

class MemoryCollectorTest : public MadeUpJvm {
 protected:
  MemoryCollectorTest() : MadeUpJvm("memory") {}

  double outside_heap() const { return value_in(report, kProcessOutsideHeap).value_or(-kMiB) / kMiB; }
};

TEST_F(MemoryCollectorTest, OnlyWhatTheHeapDoesNotExplainIsOutsideIt) {
  resident = 22;
  run(1);
  resident += 300 + 50;
  eden().used += 300 * kMiB;
  run(1);
  EXPECT_EQ(outside_heap(), 62);

  // Between two ticks eden filled up and was collected.
  resident += 90;
  eden().used = 0;
  ++stats.collections.front().count;
  run(1);
  EXPECT_EQ(outside_heap(), 62);
}

TEST_F(MemoryCollectorTest, AHeapThatWasTouchedBeforeWeCameIsNotTakenForNativeMemory) {
  resident = 680;
  run(1);
  EXPECT_EQ(value_in(report, kProcessOutsideHeap), std::nullopt) << "it may be anything from 80 to 670 MiB";
  EXPECT_EQ(figures.memory.value_or(MemoryFigures{}).outside_heap_at_most, 670 * kMiB);
  ++stats.collections.front().count;
  old().used = 150 * kMiB;
  run(1);
  EXPECT_EQ(outside_heap(), 80);
}

TEST_F(MemoryCollectorTest, APretouchedHeapIsKnownAtOnce) {
  options.switches["AlwaysPreTouch"] = true;
  resident = 680;
  run(1);
  EXPECT_EQ(outside_heap(), 80);
}

TEST_F(MemoryCollectorTest, ZgcsHeapIsNotAnonymous) {
  stats.gc = GcKind::kZgc;
  run(1);
  EXPECT_EQ(outside_heap(), 100);
}

TEST_F(MemoryCollectorTest, WhatIsUnknownIsAbsent) {
  has_counters = false;
  container.limit.reset();
  run(1);
  EXPECT_EQ(value_in(report, kProcessOutsideHeap), std::nullopt);
  EXPECT_EQ(value_in(report, kCgroupMemoryLimit), std::nullopt);
  EXPECT_EQ(value_in(report, kCgroupUnreclaimable), 100 * kMiB);

  reading.cgroup = Problem{.reason = Reason::kCgroupNotVisible};
  run(1);
  EXPECT_EQ(reason, Reason::kCgroupNotVisible);
  EXPECT_EQ(value_in(report, kCgroupWorkingSet), std::nullopt);
  EXPECT_EQ(value_in(report, kProcessAnonymous), 100 * kMiB);
}

TEST_F(MemoryCollectorTest, PressureIsACounterAndAShare) {
  Pressure pressure;
  run(4, [&] {
    pressure.some += std::chrono::milliseconds(250);
    container.pressure = pressure;
  });
  EXPECT_EQ(value_in(report, kCgroupMemoryPressure, {"some"}), 1);
  EXPECT_EQ(figures.memory.value_or(MemoryFigures{}).pressure_ratio, 0.25);
}

}  // namespace
}  // namespace jvmpulse
