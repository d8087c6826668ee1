#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "exporter/metrics_page.h"
#include "tests/exporter/sampling/sampled_machine.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;
using GoldenPage = SampledMachine;

// Rounded, since the last digits differ between processors, and without the lines that hold real time.
std::string reproducible_part(const Snapshot& snapshot) {
  Snapshot rounded = snapshot;
  for (Collected* collected : {&rounded.machine, &rounded.targets.at(0).collected}) {
    auto& samples = collected->report.samples;
    std::erase_if(samples, [](const Sample& sample) { return sample.metric == &kCollectorDuration; });
    for (Sample& sample : samples) sample.value = std::round(sample.value * 4096) / 4096;
  }
  return render_metrics_page(rounded);
}

// tests/e2e/test_serving.py gives the same file to promtool.
TEST_F(GoldenPage, IsWhatTwoMinutesOfAThrottledJvmGive) {
  configure(
      "collector: {exporter: off, hsperfdata: off, mutator_cpu: off, gc_pauses: off, gc_forecasts: off,"
      " g1_model: off, copy_scan: off, heap_outlook: off}");
  start_shop();
  machine.spawn(100, 110, "http-nio-8080-exec-1");
  machine.spawn(100, 111, "http-nio-8080-exec-2");
  machine.spawn(100, 112, "GC Thread#0");
  machine.spawn(100, 113, "\"odd) \\ \nnäme ö");
  machine.tree.write("proc/100/cgroup", "0::/app\n");
  machine.tree.write("sys/fs/cgroup/app/cpu.max", "150000 100000\n");
  for (int second = 0; second < 121; ++second) {
    machine.run(100, 110, 500ms + second % 7 * 50ms, 20ms);
    machine.run(100, 111, 250ms);
    machine.run(100, 112, second % 10 == 0 ? 100ms : 0ms);
    machine.tree.write("sys/fs/cgroup/app/cpu.stat",
                       fmt::format("nr_periods {}\nnr_throttled {}\nthrottled_usec {}\n", 10 * second,
                                   3 * second, 90'000 * second));
    tick();
  }
  const std::string page = reproducible_part(*snapshot);
  const auto golden = source_path("tests/data/golden_page.prom");
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets variables
  if (std::getenv("JVMPULSE_UPDATE_GOLDEN") != nullptr) std::ofstream(golden) << page;
  EXPECT_EQ(page, read_text(golden)) << "if the change is meant, run again with JVMPULSE_UPDATE_GOLDEN=1";
}

}  // namespace
}  // namespace jvmpulse
