#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>

#include "base/text.h"
#include "exporter/sampling/collector_table.h"
#include "exporter/views/metrics/metrics_page.h"
#include "tests/exporter/sampling/sampled_machine.h"

namespace jvmpulse {
namespace {

using namespace std::literals;

std::string example_log() {
  std::string text(std::size_t{2} << 20, '\0');
  gzFile file = gzopen(source_path("examples/g1.log.gz").c_str(), "rb");
  text.resize(gzfread(text.data(), 1, text.size(), file));
  gzclose(file);
  return text;
}

// Rounded, since the last digits differ between processors, and without what tells of this run or this build.
std::string reproducible_part(const Snapshot& snapshot) {
  Snapshot rounded = snapshot;
  for (Collected* collected : {&rounded.machine, &rounded.targets.at(0).collected}) {
    auto& samples = collected->report.samples;
    std::erase_if(samples, [](const Sample& sample) { return sample.metric == &kCollectorDuration; });
    for (Sample& sample : samples) {
      sample.value = std::stod(fmt::format("{:.6g}", std::abs(sample.value) < 1e-12 ? 0 : sample.value));
      if (sample.metric->name.starts_with("jvmpulse_exporter_")) sample.value = 1;
      if (sample.metric->name == "jvmpulse_build_info") {
        sample.labels_at = collected->report.label_text.size();
        collected->report.label_text += "VERSION\0COMPILER\0"sv;
      }
    }
  }
  return render_metrics_page(rounded);
}

// Two minutes of a throttled G1 JVM, with every collector on.
class GoldenPage : public SampledMachine {
 protected:
  static constexpr int kSeconds = 120;

  void SetUp() override {
    configure("collector: {client_java: on}\nread-memory: false\nsizing.min-window: 30s");
    machine.start(100, {"java", "-Xlog:gc*:file=/gc.log", "com.acme.Shop"});
    machine.run(100, 100, 10ms);
    machine.spawn(100, 110, "http-nio-8080-exec-1");
    machine.spawn(100, 111, "http-nio-8080-exec-2");
    machine.spawn(100, 112, "GC Thread#0");
    machine.spawn(100, 113, "\"odd) \\ \nnäme ö");
    machine.publish_counters(100, FakeCounters("jdk17-g1"));
    machine.tree.write("proc/100/cgroup", "0::/app\n");
    machine.tree.write("sys/fs/cgroup/app/cpu.max", "150000 100000\n");
  }

  void live_through(int second) {
    machine.run(100, 110, 500ms + second % 7 * 50ms, 20ms);
    machine.run(100, 111, 250ms);
    machine.run(100, 112, second % 10 == 0 ? 100ms : 0ms);
    machine.tree.write("sys/fs/cgroup/app/cpu.stat",
                       fmt::format("nr_periods {}\nnr_throttled {}\nthrottled_usec {}\n", 10 * second,
                                   3 * second, 90'000 * second));
    const std::size_t piece = log_.size() / kSeconds;
    machine.tree.append("proc/100/root/gc.log", log_.substr(static_cast<std::size_t>(second) * piece, piece));
    tick();
  }

  void expect_page(const std::string& name) const {
    const std::string page = reproducible_part(*snapshot);
    const auto golden = source_path("tests/data/" + name);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets variables
    if (std::getenv("JVMPULSE_UPDATE_GOLDEN") != nullptr) std::ofstream(golden) << page;
    EXPECT_EQ(page, read_text(golden)) << "if the change is meant, run again with JVMPULSE_UPDATE_GOLDEN=1";
  }

 private:
  std::string log_ = example_log();
};

// tests/e2e/test_serving.py gives the last page to promtool.
TEST_F(GoldenPage, IsWhatTwoMinutesOfAThrottledJvmGive) {
  for (int second = 0; second <= kSeconds; ++second) {
    live_through(second);
    if (second == 0) expect_page("golden_page_first_tick.prom");
    if (second == 20) expect_page("golden_page_early.prom");
  }
  expect_page("golden_page.prom");
  // These have nothing to say of G1, or of a JVM that exists only as files.
  const std::map<std::string_view, std::string> idle{
      {"gc_stalls", "other_collector"},  {"java_threads", "memory_not_read"},
      {"executors", "memory_not_read"},  {"stacks", "memory_not_read"},
      {"vm", "memory_not_read"},         {"micrometer", "not running"},
      {"heap_trace", "memory_not_read"}, {"native_memory", "memory_not_read"}};
  for (const Plugin& plugin : all_collectors()) {
    EXPECT_EQ(reason(plugin.name), idle.contains(plugin.name) ? idle.at(plugin.name) : "none") << plugin.name;
  }
}

// A plugin that reads a figure which it does not declare would differ here.
class CollectorAlone : public GoldenPage, public testing::WithParamInterface<std::string> {
 protected:
  static std::vector<std::string> series_of(const Plugin& plugin, const Snapshot& snapshot) {
    std::vector<std::string> lines;
    const std::string page = reproducible_part(snapshot);
    for (std::string_view rest = page; !rest.empty();) {
      const std::string_view line = next_line(rest);
      const auto is_of = [&](const Metric* metric) {
        return line.substr(0, line.find_first_of("{ ")) == metric->name;
      };
      if (std::any_of(plugin.metrics.begin(), plugin.metrics.end(), is_of)) lines.emplace_back(line);
    }
    return lines;
  }
};

std::vector<std::string> names_of_collectors() {
  std::vector<std::string> names;
  for (const Plugin& plugin : all_collectors()) names.emplace_back(plugin.name);
  return names;
}

TEST_P(CollectorAlone, GivesWhatItGivesBesideAllTheOthers) {
  std::string switches;
  Plugin alone;
  for (const Plugin& plugin : all_collectors()) {
    if (plugin.name == GetParam()) alone = plugin;
    switches += fmt::format("collector.{}: {}\n", plugin.name, plugin.name == GetParam());
  }
  Sampler beside_all(config_of(alone.presence == Presence::kOff ? "collector." + GetParam() + ": on" : ""),
                     machine.clock(), patience);
  configure(switches);
  std::shared_ptr<const Snapshot> whole;
  for (int second = 0; second <= 12; ++second) {
    live_through(second);
    whole = beside_all.tick();
  }
  EXPECT_EQ(series_of(alone, *snapshot), series_of(alone, *whole));
  EXPECT_EQ(snapshot->machine.outcomes.size() + snapshot->targets.at(0).collected.outcomes.size(), 2)
      << "it and discovery";
}

INSTANTIATE_TEST_SUITE_P(Each, CollectorAlone, testing::ValuesIn(names_of_collectors()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace jvmpulse
