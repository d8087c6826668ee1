#include "exporter/views/check/target_summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "collectors/cpu/entitlement_collector.h"
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/gc/gc_pause_metrics.h"
#include "collectors/identity/target_info_collector.h"
#include "collectors/jvm/jvm_stats_collector.h"
#include "collectors/threads/threads_collector.h"
#include "exporter/views/check/source_listing.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kPoolsListed = 5;
constexpr double kLeastCoresListed = 0.005;

std::string heading_of(const TargetSnapshot& target) {
  std::vector<std::string> facts{target.pid ? fmt::format("pid {}", *target.pid) : "a GC log only"};
  for (const Sample* info : target.collected.report.samples_of(kTargetInfo)) {
    const auto& [pid, vm, version, gc] = info->labels;
    facts.insert(facts.end(), {version.empty() ? vm : fmt::format("{} {}", vm, version), gc});
  }
  std::erase(facts, "");
  return fmt::format("{} ({})", target.name, fmt::join(facts, ", "));
}

std::string cpu_figures(const Report& report) {
  const auto used = report.value(kProcessCpuUsage);
  const auto entitled = report.value(kEntitlement);
  const auto binding = report.samples_of(kEntitlementBinding);
  if (!used) return "";
  if (!entitled || binding.empty()) return fmt::format("{:.2f} cores", *used);
  return fmt::format("{:.2f} of {:.4g} cores ({})", *used, *entitled, binding.front()->labels.front());
}

std::string heap_figures(const Report& report) {
  constexpr double kBytesPerMiB = 1024 * 1024;
  const auto now = report.value(kHeapUsed);
  const auto used = now ? now : report.value(kGcHeapAfter);
  const auto most = report.value(now ? kHeapMax : kGcHeapLimit);
  if (!used) return "";
  return fmt::format("{:.0f}{} MiB{}", *used / kBytesPerMiB,
                     most ? fmt::format(" of {:.0f}", *most / kBytesPerMiB) : "",
                     now ? "" : " after the last collection");
}

std::string pause_figures(const Report& report) {
  std::vector<std::string> kinds;
  for (const Sample* kind : report.samples_of(kGcPauseSeconds)) {
    const Histogram& pauses = *kind->histogram;
    if (pauses.count == 0) continue;
    kinds.push_back(fmt::format("{} {} (mean {:.2f} ms)", pauses.count, kind->labels.front(),
                                1000 * pauses.sum / static_cast<double>(pauses.count)));
  }
  return fmt::format("{}", fmt::join(kinds, ", "));
}

void write_figures(const Report& report, const TextWriter& out) {
  std::vector<std::pair<std::string_view, std::string>> rows{
      {"CPU", cpu_figures(report)}, {"Heap", heap_figures(report)}, {"Pauses", pause_figures(report)}};
  std::erase_if(rows, [](const auto& row) { return row.second.empty(); });
  if (!rows.empty()) out.line();
  for (const auto& [title, figures] : rows) out.line(fmt::format("  {:<13}", title), figures);
}

void write_busiest_pools(const Report& report, const TextWriter& out) {
  auto pools = report.samples_of(kThreadCpuUsage);
  if (pools.empty()) return;
  std::erase_if(pools, [](const Sample* pool) { return pool->value < kLeastCoresListed; });
  std::stable_sort(pools.begin(), pools.end(),
                   [](const Sample* one, const Sample* other) { return one->value > other->value; });
  pools.resize(std::min(pools.size(), kPoolsListed));
  out.line();
  if (pools.empty()) return out.line("  ", "Every pool is idle.");

  const auto write_row = [&](auto... cells) {
    out.line("  ", fmt::format("{:<20} {:<4} {:>6} {:>8} {:>15}", cells...));
  };
  write_row("Busiest pools", "role", "cores", "threads", "busiest thread");
  for (const Sample* pool : pools) {
    const std::string_view role = pool->labels[0];
    const std::string_view name = pool->labels[1];
    const auto threads = report.value(kThreads, {role, name});
    const auto duty = report.value(kThreadDutyCycle, {role, name, "max"});
    write_row(name, role, fmt::format("{:.2f}", pool->value), threads ? fmt::format("{:.0f}", *threads) : "-",
              duty ? fmt::format("{:.0f}%", 100 * *duty) : "-");
  }
}

void write_findings(const Report& report, const TextWriter& out) {
  for (const Finding& finding : report.findings) {
    out.line();
    out.line("  Finding      ", fmt::format("{} ({})", finding.title, finding.name));
    out.line("               ", finding.evidence);
    out.line("               Fix: ", finding.remedy);
  }
}

}  // namespace

void summarize_target(const TargetSnapshot& target, const TextWriter& out) {
  const Report& report = target.collected.report;
  out.line(heading_of(target));
  list_sources(target.collected, out);
  write_figures(report, out);
  write_busiest_pools(report, out);
  write_findings(report, out);
}

}  // namespace jvmpulse
