#include "engines/cpu_utilization.h"

#include "engines/cpu_history.h"
#include "tests/support/vectors.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

CpuReading cpu_reading_of(const Json& step) {
  return {.at = Nanos(step["now_ns"].get<std::int64_t>()),
          .machine_busy = Nanos(step["machine_ns"].get<std::int64_t>()),
          .process = Nanos(step["user_ns"].get<std::int64_t>() + step["system_ns"].get<std::int64_t>())};
}

Json utilization_fields(const CpuUtilization& engine, const CpuHistory& ring) {
  const CpuUse use = engine.use().value_or(CpuUse{});
  Json fields{{"machine_cores_pct", use.machine_cores}, {"idle_cores_pct", use.idle_cores},
              {"machine_ratio_pct", use.machine_ratio}, {"idle_ratio_pct", use.idle_ratio},
              {"process_cores_pct", use.process_cores}, {"interval_ns", use.interval.count()}};
  if (!engine.use()) std::fill(fields.begin(), fields.end(), nullptr);
  fields["status"] = status_name(engine.status());
  fields["capacity"] = ring.capacity();
  fields["entries"] = Json::array();
  for (const CpuReading& entry : ring.entries()) {
    fields["entries"].push_back({{"now_ns", entry.at.count()},
                                 {"machine_ns", entry.machine_busy.count()},
                                 {"process_ns", entry.process.count()}});
  }
  return fields;
}

TEST(CpuUtilization, MatchesTheVectors) {
  check_vectors("cpu_utilization", [](const Json& config) {
    CpuUtilization engine(Nanos(config["min_interval_ns"].get<std::int64_t>()));
    CpuHistory ring(config["ring_size"].get<std::size_t>());
    return [=](const Json& step) mutable {
      const bool failed = step.value("failed", false);
      if (step["op"] == "read" && failed) engine.fail();
      if (step["op"] == "read" && !failed) engine.read(cpu_reading_of(step), step["cpus"]);
      if (step["op"] == "ring_push" && !failed) ring.push(cpu_reading_of(step));
      return utilization_fields(engine, ring);
    };
  });
}

TEST(CpuUtilization, GivesTheProcessRatioOfAllCpusCappedAtOne) {
  EXPECT_DOUBLE_EQ(cpu_use_between({}, {.at = 1s, .process = 1s}, 4)->process_ratio, 0.25);
  EXPECT_DOUBLE_EQ(cpu_use_between({}, {.at = 1s, .process = 5s}, 4)->process_ratio, 1);
}

TEST(CpuHistory, MeasuresFromTheOldestEntryInsideTheWindow) {
  CpuHistory ring(12);
  ring.push({.at = 0s, .process = 0s});
  EXPECT_FALSE(ring.use_over(1min, 1));
  ring.push({.at = 10s, .process = 10s});
  ring.push({.at = 20s, .process = 11s});
  EXPECT_DOUBLE_EQ(ring.use_over(15s, 1)->process_cores, 0.1);
  EXPECT_DOUBLE_EQ(ring.use_over(20s, 1)->process_cores, 0.55);
  EXPECT_FALSE(ring.use_over(5s, 1));
}

}  // namespace
}  // namespace jvmpulse
