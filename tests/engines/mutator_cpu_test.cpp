#include "engines/mutator_cpu.h"

#include <cmath>

#include "tests/support/vectors.h"

namespace jvmpulse {
namespace {

Json apply_mutator_step(MutatorCpu& engine, const Json& step) {
  const auto time = [&](const char* field) { return Nanos(step[field].get<std::int64_t>()); };
  if (step.value("failed", false)) {
    engine.fail();
  } else {
    const PauseEdge edge{time("now_ns"), time("machine_ns"), time("user_ns"), time("system_ns")};
    step["op"] == "pause_end" ? engine.pause_end(edge) : engine.pause_start(edge, step["cpus"]);
  }
  const auto use = engine.use();
  return {{"status", status_name(engine.status())},
          {"machine_ratio", use ? Json(use->machine_ratio) : Json()},
          {"process_ratio", use ? Json(use->process_ratio) : Json()},
          {"mean_capacity_us", use ? Json(use->mean_capacity_seconds * 1e6) : Json()}};
}

TEST(MutatorCpu, MatchesTheVectors) {
  check_vectors(
      "mutator_cpu",
      [](const Json&) {
        return [engine = MutatorCpu()](const Json& step) mutable { return apply_mutator_step(engine, step); };
      },
      [](const Json&, const std::string&, double expected) { return 1e-5 * std::abs(expected) + 1e-6; });
}

TEST(MutatorCpu, TakesAFractionalCpuCount) {
  using namespace std::chrono_literals;
  MutatorCpu engine;
  engine.pause_end({});
  engine.pause_start({.at = 2s, .machine_busy = 750ms, .user = 400ms, .system = 100ms}, 0.5);
  EXPECT_DOUBLE_EQ(engine.use()->process_ratio, 0.5);
  EXPECT_DOUBLE_EQ(engine.use()->machine_ratio, 0.75);
}

}  // namespace
}  // namespace jvmpulse
