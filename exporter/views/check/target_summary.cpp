#include "exporter/views/check/target_summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "exporter/views/check/source_listing.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kPoolsListed = 5;
constexpr double kLeastCoresListed = 0.005;

std::string heading_of(const TargetSnapshot& target) {
  std::vector<std::string> facts{target.identity.pid ? fmt::format("pid {}", *target.identity.pid)
                                                     : "a GC log only"};
  const JvmDescription& jvm = target.collected.figures.jvm;
  facts.insert(facts.end(),
               {jvm.version.empty() ? jvm.vm : fmt::format("{} {}", jvm.vm, jvm.version), jvm.gc});
  std::erase(facts, "");
  return fmt::format("{} ({})", target.identity.name, fmt::join(facts, ", "));
}

std::string cpu_figures(const Figures& figures) {
  if (!figures.cpu) return "";
  if (!figures.entitlement) return fmt::format("{:.2f} cores", figures.cpu->usage_cores);
  return fmt::format("{:.2f} of {:.4g} cores ({})", figures.cpu->usage_cores, figures.entitlement->cores,
                     figures.entitlement->limit);
}

std::string heap_figures(const Figures& figures) {
  constexpr double kBytesPerMiB = 1024 * 1024;
  const HeapFigures& heap = figures.heap;
  const auto used = heap.used || !figures.pauses ? heap.used : figures.pauses->heap_after;
  if (!used) return "";
  return fmt::format("{:.0f}{} MiB{}", *used / kBytesPerMiB,
                     heap.max ? fmt::format(" of {:.0f}", *heap.max / kBytesPerMiB) : "",
                     heap.used ? "" : " after the last collection");
}

std::string pause_figures(const Figures& figures) {
  if (!figures.pauses) return "";
  std::vector<std::string> kinds;
  for (const PausesOfKind& pauses : figures.pauses->kinds) {
    kinds.push_back(fmt::format("{} {} (mean {:.2f} ms)", pauses.count, name_of(pauses.kind),
                                1000 * pauses.seconds / static_cast<double>(pauses.count)));
  }
  return fmt::format("{}", fmt::join(kinds, ", "));
}

void write_figures(const Figures& figures, const TextWriter& out) {
  std::vector<std::pair<std::string_view, std::string>> rows{
      {"CPU", cpu_figures(figures)}, {"Heap", heap_figures(figures)}, {"Pauses", pause_figures(figures)}};
  std::erase_if(rows, [](const auto& row) { return row.second.empty(); });
  if (!rows.empty()) out.line();
  for (const auto& [title, text] : rows) out.line(fmt::format("  {:<13}", title), text);
}

void write_busiest_pools(const Figures& figures, const TextWriter& out) {
  auto pools = figures.threads ? figures.threads->busiest_pools() : std::vector<const PoolFigures*>();
  if (pools.empty()) return;
  std::erase_if(pools, [](const PoolFigures* pool) { return pool->cores < kLeastCoresListed; });
  pools.resize(std::min(pools.size(), kPoolsListed));
  out.line();
  if (pools.empty()) return out.line("  ", "Every pool is idle.");

  const auto write_row = [&](auto... cells) {
    out.line("  ", fmt::format("{:<20} {:<4} {:>6} {:>8} {:>15}", cells...));
  };
  write_row("Busiest pools", "role", "cores", "threads", "busiest thread");
  for (const PoolFigures* pool : pools) {
    write_row(pool->name, name_of(pool->role), fmt::format("{:.2f}", *pool->cores),
              pool->threads ? std::to_string(*pool->threads) : "-",
              pool->busiest_duty ? fmt::format("{:.0f}%", 100 * *pool->busiest_duty) : "-");
  }
}

void write_findings(const Figures& figures, const TextWriter& out) {
  for (const Finding& finding : figures.findings) {
    out.line();
    out.line("  Finding      ", fmt::format("{} ({})", finding.title, finding.name));
    out.line("               ", finding.evidence);
    out.line("               Fix: ", finding.remedy);
  }
}

}  // namespace

void summarize_target(const TargetSnapshot& target, const TextWriter& out) {
  const Figures& figures = target.collected.figures;
  out.line(heading_of(target));
  list_sources(target.collected, out);
  write_figures(figures, out);
  write_busiest_pools(figures, out);
  write_findings(figures, out);
}

}  // namespace jvmpulse
