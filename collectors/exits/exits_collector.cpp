#include "collectors/exits/exits_collector.h"

#include <algorithm>

namespace jvmpulse {
namespace {

class ExitsCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& /*figures*/,
                Report& report) override {
    if (facts.exits == nullptr) return State::ok();
    for (const auto& [name, account] : facts.exits->accounts()) {
      for (std::size_t reason = 0; reason < kExitReasonCount; ++reason) {
        report.add(kTargetExits, static_cast<double>(account.counts.at(reason)),
                   {name, name_of(static_cast<ExitReason>(reason))});
      }
    }
    return State::ok();
  }
};

class LifeStep final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures,
                Report& /*report*/) override {
    if (const auto started = facts.target.started_at)
      figures.life.uptime = std::max(facts.wall_time - *started, Nanos{});
    if (facts.exits == nullptr) return State::ok();
    const auto account = facts.exits->accounts().find(facts.target.name);
    if (account == facts.exits->accounts().end()) return State::ok();
    for (const TargetExit& exit : account->second.recent)
      figures.life.earlier_exits.push_back({exit, facts.now - exit.at});
    return State::ok();
  }
};

}  // namespace

Plugin exits_plugin() {
  return {.name = kExitsCollectorName,
          .summary = "How often each target has ended, and why.",
          .scope = Scope::kMachine,
          .metrics = {&kTargetExits},
          .make = make_collector<ExitsCollector>};
}

Plugin life_step() {
  return {.name = "life",
          .gives = {&Figures::life},
          .make = make_collector<LifeStep>,
          .presence = Presence::kInternal};
}

}  // namespace jvmpulse
