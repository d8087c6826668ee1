#include "engines/duty_cycle.h"

#include "tests/support/vectors.h"

namespace jvmpulse {
namespace {

Nanos nanos_field(const Json& object, const char* field) { return Nanos(object[field].get<std::int64_t>()); }

TEST(DutyCycle, MatchesTheVectors) {
  check_vectors("thread_duty_cycle", [](const Json& config) {
    DutyCycle engine(nanos_field(config, "period_ns"), nanos_field(config, "now_ns"),
                     nanos_field(config, "cpu_ns"));
    return [=](const Json& step) mutable {
      const Nanos now = nanos_field(step, "now_ns");
      if (step["op"] == "window") {
        return Json{{"window_pct", or_null(engine.windowed(now, nanos_field(step, "window_ns")))}};
      }
      const bool failed = step.value("failed", false);
      if (failed) engine.fail();
      const bool accepted = !failed && engine.read(now, nanos_field(step, "cpu_ns"));
      const auto& last = engine.last();
      return Json{{"status", status_name(engine.status())},
                  {"accepted", accepted},
                  {"last_pct", last ? Json(last->duty()) : Json()},
                  {"last_cpu_ns", last ? Json(last->cpu.count()) : Json()},
                  {"last_wall_ns", last ? Json(last->wall.count()) : Json()},
                  {"previous_pct", engine.previous() ? Json(engine.previous()->duty()) : Json()}};
    };
  });
}

}  // namespace
}  // namespace jvmpulse
