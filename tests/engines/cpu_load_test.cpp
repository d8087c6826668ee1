#include "engines/cpu_load.h"

#include "tests/support/vectors.h"

namespace jvmpulse {
namespace {

TEST(CpuLoad, MatchesTheVectors) {
  check_vectors("cpu_load", [](const Json& config) {
    CpuLoad engine(Nanos(config["min_gap_ns"].get<std::int64_t>()));
    return [=](const Json& step) mutable {
      const auto time = [&](const char* field) { return Nanos(step[field].get<std::int64_t>()); };
      std::optional<double> load;
      if (step.value("failed", false)) {
        engine.fail();
      } else if (config["kind"] == "machine") {
        load = engine.read_machine(time("now_ns"), time("busy_ticks"), time("idle_ticks"));
      } else {
        load = engine.read_process(time("now_ns"), time("cpu_ns"), step["cpus"]);
      }
      return Json{{"status", status_name(engine.status())}, {"load", or_null(load)}};
    };
  });
}

}  // namespace
}  // namespace jvmpulse
