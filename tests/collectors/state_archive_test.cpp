#include "collectors/state_archive.h"

#include <gmock/gmock.h>

#include <cmath>
#include <deque>
#include <map>
#include <random>
#include <set>

#include "collectors/collector_set.h"
#include "exporter/sampling/collector_table.h"
#include "predictors/heap_forecast.h"

namespace jvmpulse {
namespace {

struct ValuesOfEachKind {
  bool operator==(const ValuesOfEachKind&) const = default;
  void keep(StateArchive& archive) { archive.version(3)(number, ratio, severity, time, names, places, tids); }

  int number = 0;
  float ratio = 0;
  Severity severity = Severity::kCritical;
  std::optional<Nanos> time;
  std::array<std::string, 2> names;
  std::map<std::string, std::deque<std::pair<bool, double>>> places;
  std::set<int> tids;
};

TEST(StateArchive, RestoresWhatWasSavedAndRefusesAnyPartOfIt) {
  ValuesOfEachKind saved{
      -7, 0.1F, Severity::kInfo, Nanos(-5), {"", std::string("a\0b", 3)}, {{"x", {{true, 1e300}}}}, {1, 9}};
  const std::string bytes = save_as_bytes([&](StateArchive& archive) { archive(saved); });
  ValuesOfEachKind restored{.tids = {4}};
  const auto restores = [&](std::string_view from) {
    return restore_from_bytes(from, [&](StateArchive& archive) { archive(restored); });
  };
  ASSERT_TRUE(restores(bytes));
  EXPECT_EQ(restored, saved);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(restores(bytes.substr(0, size))) << size;
  EXPECT_FALSE(restores(bytes + '\0'));
  EXPECT_FALSE(restores('\4' + bytes.substr(1)));
}

TEST(StateArchive, ASlowLeakIsForecastAlikeWithAndWithoutARestart) {
  constexpr double kLimit = 1000;
  HeapForecast steady;
  HeapForecast restarted;
  for (int minute = 0; minute < 600; ++minute) {
    if (minute == 300) {
      const auto keep = [&](StateArchive& archive) { archive(restarted); };
      const std::string saved = save_as_bytes(keep);
      restarted = {};
      ASSERT_TRUE(restore_from_bytes(saved, keep));
    }
    for (HeapForecast* forecast : {&steady, &restarted})
      forecast->observe({minute * 60.0, 100.0 + minute + minute % 7}, minute % 7 == 0, kLimit);
  }
  EXPECT_EQ(restarted.confirmed(kLimit, 36'000).value().seconds,
            steady.confirmed(kLimit, 36'000).value().seconds);
}

TEST(StateArchive, NoDamageToAStateHarmsACollector) {
  const auto plan = plan_plugins(all_plugins(), [](const Plugin& /*plugin*/) { return true; });
  const auto new_set = [&] {
    CollectorSet set;
    set.select(plan);
    return set;
  };
  std::mt19937 random(1);
  for (const auto keep : {&Collector::keep, &Collector::keep_for_service}) {
    const std::string saved = new_set().save(keep);
    EXPECT_TRUE(new_set().restore(keep, saved));
    EXPECT_FALSE(new_set().restore(keep, saved.substr(0, saved.size() / 2)));
    for (int round = 0; round < 100; ++round) {
      std::string damaged = saved;
      damaged[random() % damaged.size()] = static_cast<char>(random());
      CollectorSet set = new_set();
      set.restore(keep, damaged);
      for (const CollectorOutcome& outcome : set.collect({.process = ProcessReading{}}, {}).outcomes)
        EXPECT_NE(outcome.state.reason, Reason::kInternalError) << outcome.collector;
    }
  }
}

}  // namespace
}  // namespace jvmpulse
