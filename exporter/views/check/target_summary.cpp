#include "exporter/views/check/target_summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/format.h"
#include "exporter/views/check/source_listing.h"
#include "exporter/views/wording/main_figures.h"
#include "exporter/views/wording/target_tables.h"
#include "exporter/views/wording/target_view.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kPoolsListed = 5;
constexpr double kLeastCoresListed = 0.005;

std::string figure_line(const MainFigure& figure, std::string_view qualifier = "") {
  if (figure.value == kUnknownFigure) return "";
  const bool note_goes_on = figure.note.empty() || figure.note.starts_with("of ");
  return fmt::format("{}{} {}{}", figure.value, note_goes_on ? "" : ",", figure.note, qualifier);
}

std::string limits_line(const Figures& figures) {
  std::vector<std::string> limits;
  for (const ResourceOutlook& outlook : figures.resources.outlooks) {
    limits.push_back(fmt::format(
        "{} {}{}", title_of(outlook.resource), percent_text(outlook.utilization()),
        outlook.exhaustion ? " (full in " + rough_duration_text(outlook.exhaustion->seconds) + ")" : ""));
  }
  return joined(limits);
}

std::string pause_figures(const Figures& figures) {
  if (!figures.pauses) return "";
  std::vector<std::string> kinds;
  for (const PausesOfKind& pauses : figures.pauses->kinds) {
    kinds.push_back(fmt::format("{} {} (mean {:.2f} ms)", pauses.count, name_of(pauses.kind),
                                1000 * pauses.seconds / static_cast<double>(pauses.count)));
  }
  return fmt::format("{}, from {}", kinds.empty() ? "none so far" : joined(kinds),
                     title_of(figures.pauses->source));
}

void write_figures(const ShownTarget& target, const TextWriter& out) {
  const MainFigure heap = heap_figure(target);
  const std::string_view qualifier = heap.label == "Heap" ? "" : ", after GC";
  std::vector<std::pair<std::string_view, std::string>> rows{{"CPU", figure_line(cpu_figure(target))},
                                                             {"Heap", figure_line(heap, qualifier)},
                                                             {"Memory", figure_line(memory_figure(target))},
                                                             {"Pauses", pause_figures(*target.figures)},
                                                             {"Limits", limits_line(*target.figures)}};
  std::erase_if(rows, [](const auto& row) { return row.second.empty(); });
  if (!rows.empty()) out.line();
  for (const auto& [title, text] : rows) out.line(fmt::format("  {:<12} ", title), text);
}

void write_busiest_pools(const Figures& figures, const TextWriter& out) {
  auto pools = figures.threads ? figures.threads->busiest_pools() : std::vector<const PoolFigures*>();
  if (pools.empty()) return;
  std::erase_if(pools, [](const PoolFigures* pool) { return pool->cores < kLeastCoresListed; });
  pools.resize(std::min(pools.size(), kPoolsListed));
  out.line();
  if (pools.empty())
    return out.line("  ", "No pool uses CPU. Their threads may be waiting for work, or stuck.");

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

void write_findings(const ShownTarget& target, const TextWriter& out) {
  for (const Finding& finding : target.findings()) {
    out.line();
    out.line("  Finding      ",
             fmt::format("{} ({}, {})", finding.title, finding.name, severity_and_subject(finding)));
    out.line("               ", finding.evidence);
    out.line("               Fix: ", finding.remedy);
  }
}

void write_verdict(const ShownTarget& target, const TextWriter& out) {
  const VerdictView verdict = verdict_of(target);
  if (verdict.title.empty() || !target.figures->verdict) return;
  out.line();
  out.line("  ", verdict.title + '.');
  for (const std::string& sentence : verdict.sentences) out.line("  ", sentence);
}

}  // namespace

void summarize_target(const TargetSnapshot& target, const TextWriter& out) {
  const Figures& figures = target.collected.figures;
  const ShownTarget shown{&target.identity, &figures, &target.collected};
  out.line(fmt::format("{} ({})", target.identity.name, description_of(shown)));
  if (const std::string& service = target.identity.labels.service; !service.empty())
    out.line("  Service      ", service);
  list_sources(target.collected, out);
  write_figures(shown, out);
  write_busiest_pools(figures, out);
  write_findings(shown, out);
  write_verdict(shown, out);
}

}  // namespace jvmpulse
