#include "exporter/views/check/source_listing.h"

#include <fmt/format.h>

#include <algorithm>

namespace jvmpulse {
namespace {

constexpr std::string_view kUnderSubject = "               ";

// All that share one state. The detail is that of the first.
struct ListingEntry {
  std::vector<std::string_view> subjects;
  State state;
  bool of_collectors = false;
};

std::vector<ListingEntry> entries_of(const Collected& collected) {
  std::vector<ListingEntry> entries;
  const auto entry_for = [&](const State& state, bool of_collectors) -> ListingEntry& {
    const auto found = std::find_if(entries.begin(), entries.end(), [&](const ListingEntry& entry) {
      return entry.state.reason == state.reason &&
             (state.reason != Reason::kNone || entry.state.detail == state.detail);
    });
    return found != entries.end() ? *found : entries.emplace_back(ListingEntry{{}, state, of_collectors});
  };
  for (const SourceOutcome& source : collected.sources)
    entry_for(source.state, false).subjects.push_back(source.title);
  for (const auto& [collector, state] : collected.outcomes) {
    if (state.remedy().empty()) continue;
    ListingEntry& entry = entry_for(state, true);
    if (entry.of_collectors) entry.subjects.push_back(collector);
  }
  return entries;
}

void write_entry(const ListingEntry& entry, const TextWriter& out) {
  const ReasonInfo& reason = describe(entry.state.reason);
  const std::string& detail = entry.state.detail;
  const std::string lead = fmt::format("  {:<13}", name_of(reason.health));
  const std::string_view kind = entry.subjects.size() == 1 ? "collector " : "collectors ";
  const std::string subjects =
      fmt::format("{}{}", entry.of_collectors ? kind : "", fmt::join(entry.subjects, ", "));
  if (reason.health == Health::kOk)
    return out.line(lead, detail.empty() ? subjects : subjects + ": " + detail);

  out.line(lead, fmt::format("{} ({})", subjects, reason.name));
  out.line(kUnderSubject, reason.cause);
  if (!detail.empty()) out.line(fmt::format("{}Seen: ", kUnderSubject), detail);
  if (!entry.state.remedy().empty()) out.line(fmt::format("{}Fix: ", kUnderSubject), entry.state.remedy());
}

}  // namespace

void list_sources(const Collected& collected, const TextWriter& out) {
  for (const ListingEntry& entry : entries_of(collected)) write_entry(entry, out);
}

bool has_problem(const Collected& collected) {
  const auto entries = entries_of(collected);
  return std::any_of(entries.begin(), entries.end(),
                     [](const ListingEntry& entry) { return entry.state.health() != Health::kOk; });
}

}  // namespace jvmpulse
