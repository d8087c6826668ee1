#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "collectors/gc/gc_pause_totals.h"
#include "collectors/sources/io/text.h"
#include "exporter/replay/pause_digest.h"
#include "exporter/replay/replay_output.h"

namespace jvmpulse {
namespace {

std::string time_text(std::optional<double> seconds) {
  if (!seconds) return "-";
  if (*seconds >= 7200) return fmt::format("{:.1f} h", *seconds / 3600);
  if (*seconds >= 600) return fmt::format("{:.1f} min", *seconds / 60);
  if (*seconds >= 1) return fmt::format("{:.2f} s", *seconds);
  return fmt::format("{:.{}f} ms", *seconds * 1000, *seconds < 0.001 ? 3 : 2);
}

std::string size_text(double bytes) {
  constexpr double kMebibyte = 1024 * 1024;
  if (bytes >= 1024 * kMebibyte) return fmt::format("{:.1f} GiB", bytes / kMebibyte / 1024);
  return fmt::format("{:.{}f} MiB", bytes / kMebibyte, bytes < 10 * kMebibyte ? 1 : 0);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// OpenJ9's stamps are local time without a zone, and are shown as they were logged.
std::string moment_text(const GcPause& pause, const GcLogInfo& info) {
  constexpr Seconds kYear10000{253402300800};
  if (pause.end_time && *pause.end_time < kYear10000) {
    const auto time = static_cast<std::time_t>(pause.end_time->count());
    return fmt::format("{:%F %T}{}", fmt::gmtime(time), info.vm == "hotspot" ? " UTC" : "");
  }
  return pause.end_uptime ? fmt::format("uptime {:.3f} s", pause.end_uptime->count()) : "";
}

// One log's screen.
class Summary {
 public:
  Summary(const TargetSnapshot& target, const GcLogInfo& info, const PauseDigest& digest, std::ostream& out)
      : target_(target),
        figures_(target.collected.figures),
        pauses_(figures_.pauses.value_or(PauseFigures{})),
        losses_(figures_.gc_log ? figures_.gc_log->losses : GcLogLosses{}),
        info_(info),
        digest_(digest),
        out_(out) {}

  void write() {
    write_heading();
    if (digest_.all().count() == 0) {
      const bool lost_some = losses_.unreadable_records > 0;
      out_ << (lost_some ? "No readable pauses.\n" : "No pauses.\n");
    } else {
      write_totals();
      write_kinds();
      write_worst();
      write_forecasts();
    }
    write_notes();
  }

 private:
  void write_heading() {
    out_ << target_.identity.name << ": " << info_.vm;
    if (!info_.version.empty()) out_ << ' ' << printable(info_.version);
    if (!info_.collector.empty()) out_ << ", " << printable(info_.collector);
    if (const auto limit = figures_.heap.max) out_ << ", heap up to " << size_text(*limit);
    if (digest_.restarts() > 0) out_ << ", " << counted(digest_.restarts(), "restart");
    out_ << '\n';
  }

  void write_totals() {
    const double paused = digest_.all().total().count();
    const double elapsed = digest_.elapsed().value_or(Seconds{}).count();
    const bool is_timed = elapsed > paused;
    out_ << counted(digest_.all().count(), "pause") << " took " << time_text(paused);
    if (is_timed)
      out_ << fmt::format(" of {}: throughput {:.2f}%", time_text(elapsed), 100 * (1 - paused / elapsed));
    out_ << '\n';
    const auto allocated = pauses_.allocated;
    if (!allocated) return;
    out_ << "Allocated " << size_text(*allocated);
    if (is_timed) out_ << " (" << size_text(*allocated / elapsed) << "/s)";
    if (const auto promoted = pauses_.promoted) out_ << ", promoted " << size_text(*promoted);
    if (const auto after = pauses_.heap_after) out_ << "; " << size_text(*after) << " in use at the end";
    out_ << '\n';
  }

  void write_kinds() {
    constexpr std::string_view kRow = "{:<13}{:>8}{:>12}{:>11}{:>11}{:>11}{:>11}\n";
    const auto write_row = [&](std::string_view kind, const DurationSpread& spread) {
      const auto at = [&](double share) { return time_text(spread.percentile(share).count()); };
      out_ << fmt::format(kRow, kind, spread.count(), time_text(spread.total().count()), at(0.5), at(0.95),
                          at(0.99), at(1));
    };
    out_ << '\n' << fmt::format(kRow, "Kind", "count", "total", "p50", "p95", "p99", "max");
    for (const auto& [kind, spread] : digest_.by_kind()) write_row(name_of(kind), spread);
    if (digest_.by_kind().size() > 1) write_row("all", digest_.all());
  }

  void write_worst() {
    out_ << "\nWorst pauses\n";
    for (const GcPause& pause : digest_.worst()) {
      const std::string row =
          fmt::format("{:>10}  {:<13}{:<25}{}{}", time_text(pause.duration.count()), name_of(pause.kind),
                      moment_text(pause, info_), pause.cause.empty() ? "" : cause_label(pause),
                      pause.evacuation_failed ? " (evacuation failed)" : "");
      out_ << row.substr(0, row.find_last_not_of(' ') + 1) << '\n';
    }
  }

  void write_forecasts() {
    constexpr std::string_view kRow = "{:<13}{:>11}{:>11}  {}\n";
    const auto write_row = [&](std::string_view kind, const ScoredForecast& next) {
      const auto scored = static_cast<double>(next.score.scored);
      const double held = scored - static_cast<double>(next.score.exceeded);
      out_ << fmt::format(
          kRow, kind, time_text(next.forecast.expected), time_text(next.forecast.upper),
          scored > 0 ? fmt::format("{:.1f}% of {:.0f}", 100 * held / scored, scored) : "too few pauses");
    };
    out_ << '\n' << fmt::format(kRow, "Next pause", "expected", "upper", "coverage of upper");
    for (const auto& [kind, spread] : digest_.by_kind())
      write_row(name_of(kind), figures_.gc_forecasts.next(kind));
    if (digest_.by_kind().size() > 1) write_row("any", figures_.gc_forecasts.next_of_any);
  }

  void write_notes() {
    std::string notes;
    for (const G1PredictedPause& pause : figures_.g1_predictions) notes += model_note(pause);
    notes += heap_notes() + tgc_note();
    const auto note_count = [&](std::uint64_t count, std::string_view noun, std::string_view fate) {
      if (count > 0) notes += fmt::format("{} {}.\n", counted(count, noun), fate);
    };
    note_count(pauses_.evacuation_failures, "evacuation", "failed");
    note_count(losses_.unreadable_records, "record", "cut off or unreadable");
    note_count(losses_.overlong_lines, "line", "too long to read");
    note_count(losses_.dropped_messages, "message", "dropped by the JVM's async logging");
    if (info_.hides_pauses) notes += "ZGC logs its pauses only with -Xlog:gc* or -Xlog:gc,gc+phases.\n";
    if (!notes.empty()) out_ << '\n' << notes;
  }

  std::string heap_notes() const {
    std::string notes;
    if (const auto next = figures_.heap_outlook.next_collection_seconds)
      notes += fmt::format("Next collection in {}.\n", time_text(next));
    if (const auto growth = figures_.heap_outlook.growth) {
      notes += fmt::format("The live heap grows by {} an hour, and is full in {} at that rate.\n",
                           size_text(growth->bytes_per_second * 3600), time_text(growth->seconds_until_full));
    }
    return notes;
  }

  std::string tgc_note() const {
    if (!figures_.copy_scan || figures_.copy_scan->source != "openj9_tgc") return "";
    const auto ratio = figures_.copy_scan->newest.ratio;
    const auto factor = figures_.copy_scan->newest.factor;
    if (!ratio || !factor) return "";
    return fmt::format("Last scavenge: copy/scan ratio {:.2f}, scaling factor {:.2f}.\n", *ratio, *factor);
  }

  static std::string model_note(G1PredictedPause pause) {
    if (pause.seconds <= 0) return "";
    std::erase_if(pause.parts, [&](const G1PausePart& part) { return part.seconds < pause.seconds / 20; });
    std::sort(pause.parts.begin(), pause.parts.end(),
              [](const G1PausePart& a, const G1PausePart& b) { return a.seconds > b.seconds; });
    std::string note = fmt::format("G1 model, next {} pause: {}", pause.kind, time_text(pause.seconds));
    for (const G1PausePart& part : pause.parts)
      note += fmt::format(", {} {:.0f}%", part.name, 100 * part.seconds / pause.seconds);
    return note + '\n';
  }

  const TargetSnapshot& target_;
  const Figures& figures_;
  const PauseFigures pauses_;
  const GcLogLosses losses_;
  const GcLogInfo& info_;
  const PauseDigest& digest_;
  std::ostream& out_;
};

class TextOutput final : public ReplayOutput {
 public:
  explicit TextOutput(std::ostream& out) : out_(out) {}

  void tick(const std::string& /*name*/, const GcLogBatch& batch, const Figures& /*figures*/) override {
    for (const GcPause& pause : batch.pauses) digest_.add(pause);
  }

  void end_log(TargetSnapshot target, const GcLogInfo& info) override {
    if (std::exchange(wrote_one_, true)) out_ << "\n\n";
    Summary(target, info, digest_, out_).write();
    out_.flush();
    digest_ = {};
  }

 private:
  std::ostream& out_;
  PauseDigest digest_;
  bool wrote_one_ = false;
};

}  // namespace

std::unique_ptr<ReplayOutput> make_text_output(std::ostream& out) {
  return std::make_unique<TextOutput>(out);
}

}  // namespace jvmpulse
