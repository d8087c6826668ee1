#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/target_exit.h"

namespace jvmpulse {

// The exits under each target's name. An account opens at zero with the first life, so that the first exit is
// an increase, and outlasts the last life, so that a scrape sees it and a restart goes on with it.
class ExitLedger {
 public:
  static constexpr Nanos kKeptFor = std::chrono::hours(1);
  static constexpr std::size_t kMostEndedNames = 256;
  static constexpr std::size_t kMostRecentExits = 16;

  struct Account {
    std::array<std::uint64_t, kExitReasonCount> counts{};
    std::vector<TargetExit> recent;  // newest first
    Nanos last_alive{};
  };
  using Accounts = std::map<std::string, Account, std::less<>>;

  void add(const std::string& name, const TargetExit& exit);
  // Once a tick, with the names of the living. Opens their accounts, and closes those that have expired.
  void keep(const std::set<std::string>& living, Nanos now);

  // After a restart of jvmpulse.
  void restore(Accounts accounts) { accounts_ = std::move(accounts); }

  const Accounts& accounts() const { return accounts_; }

 private:
  void close_surplus(const std::set<std::string>& living);

  Accounts accounts_;
};

}  // namespace jvmpulse
