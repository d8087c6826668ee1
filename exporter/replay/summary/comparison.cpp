#include "exporter/replay/summary/comparison.h"

#include <algorithm>
#include <deque>
#include <filesystem>

#include "base/format.h"

namespace jvmpulse {

std::vector<std::string> differing_parts(const std::vector<std::string>& names) {
  using Parts = std::deque<std::filesystem::path>;
  std::vector<Parts> paths;
  for (const std::filesystem::path name : names) {
    if (name.has_parent_path()) paths.emplace_back(name.begin(), name.end());
  }
  const auto all_share = [&](auto part) {
    return paths.size() > 1 && std::all_of(paths.begin(), paths.end(), [&](const Parts& path) {
             return path.size() > 1 && part(path) == part(paths.front());
           });
  };
  while (all_share([](const Parts& path) { return path.back(); })) {
    for (Parts& path : paths) path.pop_back();
  }
  while (all_share([](const Parts& path) { return path.front(); })) {
    for (Parts& path : paths) path.pop_front();
  }

  std::vector<std::string> labels = names;
  auto next = paths.begin();
  for (std::string& label : labels) {
    if (!std::filesystem::path(label).has_parent_path()) continue;
    std::filesystem::path rest;
    for (const std::filesystem::path& part : *next++) rest /= part;
    label = rest.string();
  }
  return labels;
}

void Comparison::add(const RunSummary& run) {
  const LogDigest& digest = run.digest;
  const auto if_known = [](bool is_known, const std::string& text) {
    return is_known ? text : std::string(kUnknownFigure);
  };
  const bool has_stalls = digest.stalls.count() > 0;
  const auto allocation = digest.per_second(digest.allocated);
  const std::size_t findings = run.figures.past_findings.size();
  names_.push_back(run.name);
  rows_.push_back(
      {run.name,
       std::string(run.info.collector.name()),
       {std::to_string(findings), std::nullopt,
        findings > 0 ? std::optional(run.figures.past_findings.front().finding.severity) : std::nullopt},
       duration_text(digest.axis.elapsed()),
       if_known(!run.info.hides_pauses, std::to_string(digest.pauses.count())),
       throughput_text(digest.throughput()),
       duration_text(digest.pauses.percentile(0.5)),
       duration_text(digest.pauses.percentile(0.99)),
       duration_text(digest.pauses.percentile(1)),
       if_known(has_stalls, std::to_string(digest.stalls.count())),
       if_known(has_stalls, duration_text(digest.stalls.total())),
       duration_text(digest.cycle_seconds),
       if_known(allocation.has_value(), bytes_text(allocation) + "/s"),
       bytes_text(digest.peak_after),
       bytes_text(run.info.max_heap_bytes)});
}

Table Comparison::table() const {
  Table table{"comparison",
              "Side by side",
              {{"Log", Column::kName},
               {"GC", Column::kWords},
               {"Findings"},
               {"Covers"},
               {"Pauses"},
               {"Throughput"},
               {"p50"},
               {"p99"},
               {"Longest"},
               {"Stalls"},
               {"Stalled"},
               {"Concurrent"},
               {"Allocation"},
               {"Peak after GC"},
               {"Heap limit"}},
              rows_};
  const std::vector<std::string> labels = differing_parts(names_);
  for (std::size_t row = 0; row < labels.size(); ++row) table.rows[row].front() = labels[row];
  return without_unknown_columns(table);
}

}  // namespace jvmpulse
