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
        const auto last =
            std::ranges::find(account.recent, static_cast<ExitReason>(reason), &TargetExit::reason);
        if (last != account.recent.end())
          report.add(kTargetLastExit, to_seconds(last->wall_time), {name, name_of(last->reason)});
      }
    }
    return State::ok();
  }
};

// Whether a service was started again, as against a job, a probe or a tool that ran once more.
bool is_restart(const TargetExit& exit, const ProcessOrigin& next, std::optional<Nanos> next_started) {
  // A supervisor waits a few seconds at most, and a probe 10 as a rule.
  constexpr Nanos kLongestWaitOfSupervisor = std::chrono::seconds(6);
  const ProcessOrigin& ended = exit.origin;
  const bool took_its_container_or_unit = !ended.supervised_as.empty() &&
                                          ended.supervised_as == next.supervised_as &&
                                          ended.first_process != next.first_process;
  if (is_failure(exit.reason) || took_its_container_or_unit) return true;
  if (ended.is_visitor) return false;
  const bool came_back_at_once = next_started && *next_started - exit.at <= kLongestWaitOfSupervisor;
  return exit.reason == ExitReason::kKilled || (exit.has_error_status && came_back_at_once);
}

class LifeStep final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures,
                Report& /*report*/) override {
    figures.life.uptime = facts.target.uptime_at(facts.now);
    if (facts.exits == nullptr) return State::ok();
    const auto account = facts.exits->accounts().find(facts.target.name);
    if (account == facts.exits->accounts().end()) return State::ok();
    const ProcessOrigin* next = &facts.target.origin;
    std::optional<Nanos> next_started = facts.target.started;
    for (const TargetExit& exit : account->second.recent) {
      if (is_restart(exit, *next, next_started))
        figures.life.earlier_exits.push_back({exit, facts.now - exit.at});
      next = &exit.origin;
      next_started = exit.lifetime ? std::optional(exit.at - *exit.lifetime) : std::nullopt;
    }
    return State::ok();
  }
};

}  // namespace

Plugin exits_plugin() {
  return {.name = kExitsCollectorName,
          .summary = "How often each target has ended, and why.",
          .scope = Scope::kMachine,
          .metrics = {&kTargetExits, &kTargetLastExit},
          .make = make_collector<ExitsCollector>};
}

Plugin life_step() {
  return {.name = "life",
          .gives = {&Figures::life},
          .make = make_collector<LifeStep>,
          .presence = Presence::kInternal};
}

}  // namespace jvmpulse
