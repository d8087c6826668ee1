#include "exporter/views/check/unusable_logs.h"

#include <algorithm>

#include "collectors/sources/gclog/locate/given_files.h"
#include "exporter/views/check/source_listing.h"

namespace jvmpulse {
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
