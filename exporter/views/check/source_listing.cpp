#include "exporter/views/check/source_listing.h"

#include <fmt/format.h>

#include <algorithm>

#include "exporter/views/wording/source_entries.h"
#include "sources/jvm/gclog/locate/given_files.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kUnderSubject = "               ";

void write_entry(const SourceEntry& entry, const TextWriter& out) {
  const ReasonInfo& reason = describe(entry.state.reason);
  const std::string& detail = entry.state.detail;
  const std::string lead = fmt::format("  {:<13}", name_of(reason.availability));
  const std::string_view kind = entry.subjects.size() == 1 ? "collector " : "collectors ";
  const std::string subjects =
      fmt::format("{}{}", entry.of_collectors ? kind : "", fmt::join(entry.subjects, ", "));
  if (reason.availability == Availability::kOk)
    return out.line(lead, detail.empty() ? subjects : subjects + ": " + detail);

  out.line(lead, fmt::format("{} ({})", subjects, reason.name));
  out.line(kUnderSubject, reason.cause);
  if (!detail.empty()) out.line(fmt::format("{}Seen: ", kUnderSubject), detail);
  if (!entry.state.remedy().empty()) out.line(fmt::format("{}Fix: ", kUnderSubject), entry.state.remedy());
}

}  // namespace

void list_sources(const Collected& collected, const TextWriter& out) {
  for (const SourceEntry& entry : source_entries(collected)) write_entry(entry, out);
}

bool has_problem(const Collected& collected) {
  const auto entries = source_entries(collected);
  return std::any_of(entries.begin(), entries.end(), [](const SourceEntry& entry) {
    return entry.state.availability() != Availability::kOk;
  });
}

namespace {

bool is_listed_for_a_target(const Problem& problem, const Snapshot& snapshot) {
  return std::any_of(snapshot.targets.begin(), snapshot.targets.end(), [&](const TargetSnapshot& target) {
    const auto& sources = target.collected.sources;
    return std::any_of(sources.begin(), sources.end(),
                       [&](const SourceOutcome& one) { return one.state.detail == problem.detail; });
  });
}

}  // namespace

void list_unusable_logs(const std::vector<std::string>& patterns, const Snapshot& snapshot,
                        const TextWriter& out) {
  for (const std::string& pattern : patterns) {
    const auto logs = GivenFiles(pattern).find();
    if (logs || is_listed_for_a_target(logs.problem(), snapshot)) continue;
    Collected collected;
    collected.sources.push_back({&Facts::gc_log, "GC log", logs.problem()});
    out.line();
    out.line("--gc-log=" + pattern + " (not used)");
    list_sources(collected, out);
  }
}

}  // namespace jvmpulse
