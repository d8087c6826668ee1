#include "model/exit_ledger.h"

#include <algorithm>
#include <tuple>

namespace jvmpulse {

void ExitLedger::add(const std::string& name, const TargetExit& exit) {
  Account& account = accounts_[name];
  ++account.counts.at(static_cast<std::size_t>(exit.reason));
  account.last_alive = exit.at;
  account.recent.insert(account.recent.begin(), exit);
  if (account.recent.size() > kMostRecentExits) account.recent.pop_back();
}

void ExitLedger::keep(const std::set<std::string>& living, Nanos now) {
  for (const std::string& name : living) accounts_[name].last_alive = now;
  for (auto& [name, account] : accounts_) {
    std::erase_if(account.recent, [&](const TargetExit& exit) { return now - exit.at > kKeptFor; });
  }
  std::erase_if(accounts_, [&](const auto& entry) {
    return entry.second.recent.empty() && !living.contains(entry.first);
  });
  close_surplus(living);
}

// A flood of short jobs that end well must not push out the one crash.
void ExitLedger::close_surplus(const std::set<std::string>& living) {
  const auto worth = [&](const Accounts::value_type& entry) {
    const auto& recent = entry.second.recent;
    const bool ended_badly = std::any_of(recent.begin(), recent.end(), [](const TargetExit& exit) {
      return exit.reason != ExitReason::kOrderly;
    });
    return std::tuple(living.contains(entry.first), ended_badly, entry.second.last_alive);
  };
  while (accounts_.size() > living.size() + kMostEndedNames) {
    accounts_.erase(
        std::min_element(accounts_.begin(), accounts_.end(),
                         [&](const auto& left, const auto& right) { return worth(left) < worth(right); }));
  }
}

}  // namespace jvmpulse
