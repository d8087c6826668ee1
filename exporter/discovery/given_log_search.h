#pragma once

#include <functional>
#include <string>
#include <vector>

#include "exporter/sampling/watchdog/guarded_read.h"
#include "sources/jvm/gclog/locate/log_assigner.h"

namespace jvmpulse {

// Runs the search for the logs of --gc-log on a thread of its own, so that a glob over a slow or hung file
// system holds up no other discovery.
class GivenLogSearch {
 public:
  using Assign = std::function<std::vector<UnownedLog>(const std::vector<std::string>&,
                                                       const std::vector<LogClaimant>&)>;

  explicit GivenLogSearch(std::chrono::nanoseconds patience, Assign assign = by_new_assigner())
      : search_(std::move(assign)), watchdog_(patience) {}

  // As LogAssigner::assign. Fails with kBlocked while a search has not returned.
  Result<std::vector<UnownedLog>> assign(const std::vector<std::string>& common_patterns,
                                         const std::vector<LogClaimant>& claimants);

 private:
  static Assign by_new_assigner();

  GuardedRead<Assign, std::vector<UnownedLog>> search_;
  Watchdog watchdog_;
  bool had_patterns_ = false;
};

}  // namespace jvmpulse
