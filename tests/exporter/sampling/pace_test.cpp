#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/moving_window.h"
#include "tests/exporter/sampling/sampled_machine.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

// Batch is read every five seconds, and Shop at every tick.
class TwoPaces : public SampledMachine {
 protected:
  static constexpr int kShop = 100;
  static constexpr int kBatch = 200;

  TwoPaces() {
    start_shop();
    machine.start(kBatch, {"java", "com.acme.Batch"});
    machine.run(kBatch, kBatch, 10ms);
    machine.publish_counters(kBatch, counters_);
    configure("");
    set_pace([](const TargetSnapshot& target) { return target.identity.name == "Batch" ? 5s : 0s; });
    tick();
  }

  // A probe needs the use of CPU between two readings to compare with, so the first rest begins later.
  void settle(Nanos work_of_batch) {
    for (int second = 1; second <= 2; ++second) {
      machine.run(kBatch, kBatch, work_of_batch);
      tick();
    }
  }

  void collect_in_batch() {
    const std::string young = "sun.gc.collector.0.";
    const std::int64_t entry = counters_.number(young + "lastExitTime") + 1'000'000'000;
    counters_.add(young + "invocations", 1).add(young + "time", 1'000'000);
    counters_.set(young + "lastEntryTime", entry).set(young + "lastExitTime", entry + 1'000'000);
    machine.publish_counters(kBatch, counters_);
  }

  const TargetSnapshot& batch() const { return snapshot->targets.at(0); }
  const TargetSnapshot& shop() const { return snapshot->targets.at(1); }

 private:
  FakeCounters counters_{"jdk17-g1"};
};

TEST_F(TwoPaces, EachIsReadWhenDueAndMeasuredOverTheTimeThatPassed) {
  settle(1s);
  for (int second = 1; second <= 45; ++second) {
    const Nanos step = second % 2 == 0 ? 1010ms : 990ms;
    const Nanos read_before = batch().sampled_at;
    machine.run(kShop, kShop, step / 2);
    machine.run(kBatch, kBatch, second <= 25 ? step : 0s);
    tick(step);
    EXPECT_EQ(shop().sampled_at, snapshot->taken_at);
    if (second > 25) continue;
    EXPECT_EQ(batch().sampled_at, second % 5 == 0 ? snapshot->taken_at : read_before) << second;
    EXPECT_THAT(value_in(batch().collected.report, kProcessCpuUsage), is_about(1)) << second;
  }
  EXPECT_NEAR(shop().collected.figures.cpu->usage_cores, 0.5, 0.01);
  EXPECT_EQ(batch().collected.figures.cpu->usage_cores, 0) << "the window is 15 s at any pace";
}

TEST_F(TwoPaces, APauseIsInOneSnapshotOnly) {
  settle(0s);
  collect_in_batch();
  std::size_t streamed = 0;
  std::size_t charted = 0;
  for (int second = 1; second <= 14; ++second) {
    tick();
    streamed += batch().collected.figures.pause_stream->pauses.size();
    charted += batch().collected.figures.gc_forecasts.pauses.size();
    if (second == 4) streamed = charted = 0;
  }
  EXPECT_EQ(streamed, 1);
  EXPECT_EQ(charted, 1);
}

TEST_F(TwoPaces, AReloadMakesEveryTargetDue) {
  configure("collector.sizing: off");
  tick();
  EXPECT_EQ(batch().sampled_at, snapshot->taken_at);
}

TEST_F(TwoPaces, TheEndOfARestingTargetIsRecordedOnce) {
  machine.end(kBatch);
  for (int second = 1; second <= 12; ++second) tick();
  EXPECT_EQ(targets(), (std::map<std::string, int>{{"Shop", kShop}}));
  ASSERT_EQ(snapshot->ended.size(), 1);
  EXPECT_EQ(snapshot->ended.front()->identity.name, "Batch");
}

TEST(MovingWindow, HoldsTheSameTicksDespiteJitterAndFollowsAChangeOfPace) {
  MovingWindow window;
  window.add(9, 1s, 15s);
  for (int tick = 0; tick < 14; ++tick) window.add(1, 1020ms, 15s);
  EXPECT_EQ(window.max(), 9);
  window.add(1, 980ms, 15s);
  EXPECT_EQ(window.max(), 1);
  window.add(0, 60s, 15s);
  EXPECT_EQ(window.max(), 0);
}

}  // namespace
}  // namespace jvmpulse
