#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "collectors/gc/gc_pause_totals.h"
#include "exporter/replay/replay_output.h"
#include "exporter/replay/summary/comparison.h"
#include "exporter/replay/summary/log_story.h"
#include "exporter/views/text/table_layout.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kWorstInText = 5;

std::string table_text(const Table& table) {
  return table.rows.empty() ? "" : joined(lay_out(table), "\n") + '\n';
}

std::string findings_text(const RunSummary& run) {
  std::string text;
  for (const DatedFinding& dated : dated_findings(run)) {
    const Finding& finding = dated.finding;
    text += fmt::format("\n! {}\n  {}\n  Fix: {}\n", finding.title, finding.evidence, finding.remedy);
  }
  for (const std::string& note : leading_notes(run)) text += '\n' + note + '\n';
  return text.empty() ? text : text + '\n';
}

std::string pause_totals_text(const RunSummary& run) {
  const LogDigest& digest = run.digest;
  if (digest.pauses.count() == 0) return run.why_no_pauses();
  std::string text =
      counted(digest.pauses.count(), "pause") + " took " + duration_text(digest.pauses.total());
  if (const auto throughput = digest.throughput())
    text += fmt::format(" of {}: throughput {}", duration_text(digest.axis.elapsed()),
                        throughput_text(throughput));
  return text;
}

std::string totals_text(const RunSummary& run) {
  const LogDigest& digest = run.digest;
  std::vector<std::string> lines{pause_totals_text(run)};
  if (digest.stalls.count() > 0) {
    lines.push_back(fmt::format("{} held threads for {}, the longest for {}",
                                counted(digest.stalls.count(), "stall"), duration_text(digest.stalls.total()),
                                duration_text(digest.stalls.percentile(1))));
  }
  if (digest.cycles > 0) {
    lines.push_back(counted(digest.cycles, "concurrent cycle") +
                    (digest.cycle_seconds ? " ran for " + duration_text(digest.cycle_seconds) : ""));
  }
  if (digest.allocated) {
    const auto rate = digest.per_second(digest.allocated);
    lines.push_back("Allocated " + bytes_text(digest.allocated) +
                    (rate ? " (" + bytes_text(rate) + "/s)" : "") +
                    (digest.promoted ? ", promoted " + bytes_text(digest.promoted) : ""));
  }
  if (digest.last_after) {
    lines.push_back(fmt::format("Heap after GC: at most {}, {} at the end", bytes_text(digest.peak_after),
                                bytes_text(digest.last_after)));
  }
  if (run.figures.past_findings.empty() && digest.last_after)
    lines.emplace_back("No findings in what a GC log can show.");
  return joined(lines, "\n") + '\n';
}

std::string kinds_text(const LogDigest& digest) {
  if (digest.kinds.empty()) return "";
  constexpr std::string_view kRow = "{:<13}{:>8}{:>12}{:>11}{:>11}{:>11}{:>11}\n";
  const auto row = [&](std::string_view kind, const DurationSpread& spread) {
    const auto at = [&](double share) { return duration_text(spread.percentile(share)); };
    return fmt::format(kRow, kind, spread.count(), duration_text(spread.total()), at(0.5), at(0.95), at(0.99),
                       at(1));
  };
  std::string text = fmt::format(kRow, "Kind", "count", "total", "p50", "p95", "p99", "max");
  for (const auto& [kind, spread] : digest.kinds) text += row(name_of(kind), spread);
  return digest.kinds.size() > 1 ? text + row("all", digest.pauses) : text;
}

std::string worst_text(const RunSummary& run) {
  const auto& worst = run.digest.worst;
  std::string text = worst.empty() ? "" : "Worst pauses\n";
  for (std::size_t rank = 0; rank < std::min(worst.size(), kWorstInText); ++rank) {
    const GcPause& pause = worst[rank].pause;
    const std::string row = fmt::format(
        "{:>10}  {:<13}{:<25}{}{}{}", duration_text(pause.duration.count()), name_of(pause.kind),
        run.moment({pause.end_uptime, pause.end_time}), pause.cause.empty() ? "" : cause_label(pause),
        pause.evacuation_failed ? " (evacuation failed)" : "",
        worst[rank].whole > pause.duration ? " (part of " + duration_text(worst[rank].whole.count()) + ')'
                                           : "");
    text += row.substr(0, row.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string causes_text(const LogDigest& digest) {
  Table table{.columns = {{"Cause", Column::kName}, {"kind", Column::kWords}, {"count"}, {"total"}, {"max"}}};
  for (const CauseTotal& total : digest.causes()) {
    if (total.cause.empty()) continue;
    table.rows.push_back({total.cause, std::string(name_of(total.kind)), std::to_string(total.count),
                          duration_text(total.seconds), duration_text(total.longest)});
  }
  return table_text(table);
}

std::string phases_text(const LogDigest& digest) {
  Table table{.columns = {{"Phase of young and mixed pauses", Column::kWords}, {"total"}}};
  for (std::size_t phase = 0; phase < kPausePhases.size(); ++phase) {
    if (const auto seconds = digest.phase_seconds[phase])
      table.rows.push_back({std::string(kPausePhases[phase].name), duration_text(seconds)});
  }
  return table_text(table);
}

std::string summary_text(const RunSummary& run) {
  const std::string notes = joined(run.notes(), "\n");
  return joined({run.name + ": " + run.description() + '\n' + findings_text(run) + totals_text(run),
                 kinds_text(run.digest), worst_text(run), causes_text(run.digest), phases_text(run.digest),
                 table_text(run.forecasts()), notes.empty() ? "" : notes + '\n'},
                "\n");
}

class TextOutput final : public ReplayOutput {
 public:
  explicit TextOutput(std::ostream& out) : out_(out) {}

  void note_window(const std::string& sentence) override { write_part(sentence + '\n'); }

  void note_crash_file(const std::string& name, const CrashFileSummary& remains) override {
    std::string text = name + ": " + remains.title + '\n';
    for (const auto& [label, value] : remains.rows) text += fmt::format("  {:<16} {}\n", label, value);
    write_part(text);
  }

  void note_files(const std::vector<std::string>& paths) override { files_ = paths; }

  void note_cuts(const WindowCuts& cuts) override { digest_.expect(cuts); }

  void tick(const std::string& /*name*/, const GcLogBatch& batch, const Figures& figures) override {
    digest_.add(batch, figures);
  }

  void end_log(TargetSnapshot target, const GcLogInfo& info) override {
    const RunSummary run{target.identity.name, info, digest_, target.collected.figures, files_};
    write_part(summary_text(run));
    comparison_.add(run);
    digest_ = {};
  }

  void end_replay() override {
    if (comparison_.has_several()) write_part(table_text(comparison_.table()));
  }

 private:
  void write_part(const std::string& text) {
    out_ << (std::exchange(wrote_one_, true) ? "\n\n" : "") << text << std::flush;
  }

  std::ostream& out_;
  std::vector<std::string> files_;
  LogDigest digest_;
  Comparison comparison_;
  bool wrote_one_ = false;
};

}  // namespace

std::unique_ptr<ReplayOutput> make_text_output(std::ostream& out) {
  return std::make_unique<TextOutput>(out);
}

}  // namespace jvmpulse
