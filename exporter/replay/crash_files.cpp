#include "exporter/replay/crash_files.h"

#include <fmt/format.h>

#include <cmath>

#include "base/directory.h"
#include "base/format.h"
#include "sources/jvm/crash/crash_report.h"
#include "sources/jvm/crash/last_counters.h"
#include "sources/jvm/hsperfdata/perf_index.h"

namespace jvmpulse {
namespace {

void add_known_row(CrashFileSummary& remains, std::string label, std::string text) {
  if (!text.empty()) remains.rows.emplace_back(std::move(label), std::move(text));
}

std::string_view advice_for(const CrashReport& report) {
  if (report.kind == CrashReport::Kind::kOutOfMemoryError)
    return "Replay its GC log to tell a leak from a limit that is too low.";
  if (report.kind == CrashReport::Kind::kOutOfNativeMemory)
    return "The system refused memory or a thread. Lower -Xmx or raise the limit that was hit.";
  if (report.frame.starts_with("C ")) return "The fault is in native code. Update or replace that library.";
  return "Look for misuse of JNI or Unsafe, and try the newest update of this JDK.";
}

CrashFileSummary remains_of(const CrashReport& report) {
  CrashFileSummary remains{.title = "The JVM crashed"};
  add_known_row(remains, "Cause", summary_of(report));
  add_known_row(remains, "When", report.time);
  if (report.uptime_seconds)
    add_known_row(remains, "Uptime", fmt::format("{:.0f} s", *report.uptime_seconds));
  add_known_row(remains, "Java", report.version);
  if (report.pid) add_known_row(remains, "Pid", std::to_string(*report.pid));
  add_known_row(remains, "Next", std::string(advice_for(report)));
  return remains;
}

std::string use_in_mebibytes(const MemoryUse& use) {
  return use.max ? share_in_mebibytes(use.used, *use.max) : in_mebibytes(use.used);
}

std::string utc_time_of(Seconds since_epoch) {
  constexpr Seconds kLatest(1e11);
  if (since_epoch > kLatest) return "";
  return date_text(since_epoch.count()) + " UTC";
}

std::string_view last_state_of(const LastCounters& last) {
  if (last.heap_was_full()) return "Its heap was full, so an OutOfMemoryError had come or was near.";
  if (last.in_collection) return "It was in the middle of a collection.";
  return "The counters show no full heap. Look for an OOM kill in the kernel's log.";
}

CrashFileSummary remains_of(const LastCounters& last) {
  const JvmStats& stats = last.stats;
  CrashFileSummary remains{.title = "The last counters of a JVM"};
  add_known_row(remains, "End",
                "A shutdown removes this file. Unless the JVM still runs or this is a copy, it was "
                "killed, or left by -XX:+ExitOnOutOfMemoryError.");
  add_known_row(remains, "State", std::string(last_state_of(last)));
  add_known_row(remains, "Java",
                !stats.gc.is_known() ? stats.version : fmt::format("{}, {}", stats.version, stats.gc.name()));
  if (last.started_at) {
    add_known_row(remains, "Started", utc_time_of(*last.started_at));
    add_known_row(remains, "Last alive", utc_time_of(*last.started_at + last.last_sign_of_life));
  }
  add_known_row(remains, "Uptime", fmt::format("at least {:.1f} s", last.last_sign_of_life.count()));
  if (stats.heap && !std::isnan(stats.heap->used))
    add_known_row(remains, "Heap", use_in_mebibytes(*stats.heap));
  if (stats.metaspace) add_known_row(remains, "Metaspace", use_in_mebibytes(*stats.metaspace));
  std::vector<std::string> collections;
  for (const CollectionTotals& totals : stats.collections) {
    if (totals.count > 0)
      collections.push_back(fmt::format("{:.0f} {} in {:.3f} s", totals.count, totals.kind, totals.seconds));
  }
  add_known_row(remains, "Pauses", fmt::format("{}", fmt::join(collections, ", ")));
  add_known_row(remains, "Last cause", last.last_cause);
  if (stats.threads) add_known_row(remains, "Threads", fmt::format("{:.0f}", *stats.threads));
  return remains;
}

}  // namespace

std::optional<CrashFileSummary> read_crash_file(const std::string& path) {
  const auto here = Directory::open(path.starts_with('/') ? "/" : ".");
  const auto file = here ? here->open_file(path) : here.problem();
  if (!file) return std::nullopt;
  const auto first = [&](std::size_t most) {
    std::string bytes(most, '\0');
    bytes.resize(file->read_at(0, bytes).optional().value_or("").size());
    return bytes;
  };
  const std::string opening = first(CrashReport::kLatestOpening);
  if (parse_perf_header(opening)) {
    const auto counters = parse_last_counters(first(PerfHeader::kMaxFileSize));
    return counters ? std::optional(remains_of(*counters)) : std::nullopt;
  }
  const auto report =
      parse_crash_report(opening) ? parse_crash_report(first(CrashReport::kMostBytes)) : std::nullopt;
  return report ? std::optional(remains_of(*report)) : std::nullopt;
}

}  // namespace jvmpulse
