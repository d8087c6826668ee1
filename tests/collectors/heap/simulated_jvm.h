#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "collectors/heap/heap_outlook_collector.h"
#include "collectors/heap/heap_trace_collector.h"
#include "collectors/plan.h"
#include "collectors/state_archive.h"
#include "exporter/sampling/collector_table.h"
#include "sources/hotspot/trace/heap_trace.h"
#include "sources/jvm/gclog/gc_log_reader.h"
#include "tests/support/log_collector_fixture.h"
#include "tests/support/rules.h"

namespace jvmpulse {

// A JVM with a heap of 1000 MiB and a young collection in each tick, watched by the collector of traces and
// all that it needs. Sizes are in MiB, and times in seconds since the JVM started.
class SimulatedJvm {
 public:
  using Course = std::function<double(double)>;
  static constexpr double kMib = 1 << 20;
  static constexpr double kMax = 1000;

  explicit SimulatedJvm(GcKind collector = GcKind::kG1, double tick_seconds = 1)
      : collector_(collector), tick_seconds_(tick_seconds) {
    start_exporter();
  }

  // Calls `look` after each tick.
  void run_until(
      double end, const std::function<void()>& look = [] {}) {
    while (now < end) {
      tick();
      look();
    }
  }

  // The new one reads the log from its start.
  void restart_exporter(bool with_record) {
    StateArchive saved;
    for (const auto& collector : collectors_) collector->keep(saved);
    const std::string bytes = saved.take();
    start_exporter();
    if (!with_record) return;
    StateArchive restored(bytes);
    for (const auto& collector : collectors_) collector->keep(restored);
    restored.finish();
  }

  std::optional<Diagnosis> finding(std::string_view name = "heap_growing") const {
    return diagnosis_of(name, figures, facts_);
  }
  bool is_clear() const { return !finding() && !rule_named("heap_growing").judge(facts_, figures).problem; }
  bool is_critical() const { return finding() && finding()->severity == Severity::kCritical; }

  std::map<std::string, Course> holders{{"static shop.Catalog.items", [](double) { return 100; }}};
  Course garbage_per_second = [](double) { return 0; };  // that is promoted
  double noise = 0;                                      // of a trace, as a share of each holder
  std::string soft_holder;
  std::string missed_holder;        // by traces, which are then thinned
  bool has_filled_a_region = true;  // else it collects nothing, and its counters show no use
  bool traces_come = true;
  std::optional<Problem> trace_problem;

  double now = 0;
  int requests = 0;
  Figures figures;
  Report report;
  State state = State::ok();  // of the collector of traces

 private:
  void start_exporter() {
    collectors_.clear();
    const auto is_wanted = [](const Plugin& plugin) { return plugin.name == "heap_trace"; };
    for (const PlannedPlugin& planned : plan_plugins(all_plugins(), is_wanted))
      collectors_.push_back(planned.plugin.make());
    reader_ = std::make_unique<GcLogReader>();
    reader_->feed(log_);
    facts_.heap_trace = std::shared_ptr<const HeapTrace>();
    figures = {};
  }

  double live() const {
    double sum = 0;
    for (const auto& holder : holders) sum += holder.second(now);
    return sum;
  }

  void pause(std::string_view title) {
    const std::string line = pause_line(
        pauses_++, now, fmt::format("{} 1000M->{:.0f}K(1000M)", title, 1024 * (kept_ + garbage_)), 1);
    log_ += line;
    reader_->feed(line);
  }

  void collect() {
    // What has died stays until old objects are collected.
    garbage_ += garbage_per_second(now) * tick_seconds_ + std::max(0.0, kept_ - live());
    kept_ = live();
    const bool is_g1 = collector_ == GcKind::kG1;
    const double threshold = is_g1 ? std::max(450.0, after_old_ + 20) : 655;
    if (kept_ + garbage_ < threshold) return pause("Young (Allocation Failure)");
    if (is_g1) pause("Cleanup");
    // G1 leaves the regions that have little garbage.
    garbage_ = is_g1 ? std::min(garbage_, 50.0) : 0;
    after_old_ = kept_ + garbage_;
    pause(is_g1 ? "Young (Mixed) (G1 Evacuation Pause)" : "Full (Allocation Failure)");
    if (is_g1) pause("Young (Normal) (G1 Evacuation Pause)");
  }

  std::shared_ptr<const HeapTrace> trace() {
    ReachableHeap heap;
    for (const auto& [name, course] : holders) {
      if (name == missed_holder) continue;
      const double error = noise * (2 * static_cast<double>(random_()) / std::mt19937::max() - 1);
      const double bytes = course(now) * (1 + error) * kMib;
      heap.holders.push_back(
          {name, {name, "ConcurrentHashMap", "byte[]"}, bytes, {"shop.Cart", bytes / 1024}});
      heap.bytes += bytes;
      heap.holders.back().is_soft = name == soft_holder;
      if (name == soft_holder) heap.soft_bytes = bytes;
    }
    std::ranges::sort(heap.holders, std::greater(), &HeapHolder::bytes);
    return std::make_shared<const HeapTrace>(HeapTrace{.at = facts_.now,
                                                       .cost = std::chrono::milliseconds(200),
                                                       .is_thinned = !missed_holder.empty(),
                                                       .reachable = std::move(heap)});
  }

  void tick() {
    now += tick_seconds_;
    facts_.now = std::chrono::duration_cast<Nanos>(Seconds(now));
    facts_.target.started = Nanos{};
    if (has_filled_a_region) collect();
    reader_->settle();
    facts_.gc_log = reader_->take();
    facts_.gc_log->caught_up = true;
    facts_.jvm_stats =
        JvmStats{.gc = collector_, .heap = MemoryUse{(kept_ + garbage_) * kMib, kMax * kMib, kMax * kMib}};
    if (!has_filled_a_region) facts_.jvm_stats->heap->used = NAN;
    facts_.resources = ResourceReading{.at = facts_.now};
    if (std::ranges::count(figures.requests, FactId(&Facts::heap_trace)) > 0) {
      ++requests;
      if (traces_come) facts_.heap_trace = trace();
    }
    if (trace_problem) facts_.heap_trace = *trace_problem;
    figures = {};
    report = {};
    for (const auto& collector : collectors_) state = collector->collect(facts_, settings_, figures, report);
  }

  GcKind collector_;
  double tick_seconds_;
  double kept_ = 0;
  double garbage_ = 0;
  double after_old_ = 0;
  int pauses_ = 0;
  std::string log_;
  std::unique_ptr<GcLogReader> reader_;
  std::vector<std::unique_ptr<Collector>> collectors_;
  Facts facts_;
  Settings settings_;
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same noise in every run
};

}  // namespace jvmpulse
