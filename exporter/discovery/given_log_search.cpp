#include "exporter/discovery/given_log_search.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace jvmpulse {

GivenLogSearch::Assign GivenLogSearch::by_new_assigner() {
  return [assigner = std::make_shared<LogAssigner>()](const auto& patterns, const auto& claimants) {
    return assigner->assign(patterns, claimants);
  };
}

Result<std::vector<UnownedLog>> GivenLogSearch::assign(const std::vector<std::string>& common_patterns,
                                                       const std::vector<LogClaimant>& claimants) {
  const bool has_patterns =
      !common_patterns.empty() || std::any_of(claimants.begin(), claimants.end(),
                                              [](const LogClaimant& one) { return !one.patterns.empty(); });
  // The usual case costs no thread. One more search follows the last pattern, to take its logs back.
  if (!has_patterns && !had_patterns_) return std::vector<UnownedLog>();

  std::vector<Job> jobs;
  const bool is_fresh =
      search_.schedule(jobs, [=](const Assign& search) { return search(common_patterns, claimants); });
  watchdog_.run(std::move(jobs));
  auto logs = search_.take();
  had_patterns_ = has_patterns || !is_fresh || !logs;
  if (!logs.failed_with(Reason::kBlocked)) return logs;
  return Problem{Reason::kBlocked, "the search for the files of --gc-log"};
}

}  // namespace jvmpulse
