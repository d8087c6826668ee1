#include "exporter/discovery/selection.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"

namespace jvmpulse {

std::optional<Selection> select_process(const Process& process, const Config& config) {
  const std::string command = fmt::format("{}", fmt::join(process.arguments, " "));
  // Our own arguments tend to name the target, and so do those of the sudo or shell that started us.
  const bool is_ours =
      (process.host->own_pid_namespace && process.pid == ::getpid()) || contains(command, "--target.match");
  const auto matches = [&](const Pattern& pattern) {
    return !is_ours && (RE2::PartialMatch(process.comm, *pattern) || RE2::PartialMatch(command, *pattern));
  };
  const bool asked_for =
      std::find(config.pids.begin(), config.pids.end(), process.pid) != config.pids.end() ||
      std::any_of(config.matches.begin(), config.matches.end(), matches);
  if (!asked_for && !(config.watches_every_jvm() && process.vm != Vm::kNone)) return std::nullopt;

  const auto rule = std::find_if(
      config.target_rules.begin(), config.target_rules.end(),
      [&](const TargetRule& one) { return one.match ? matches(one.match) : one.pid == process.pid; });
  const bool has_rule = rule != config.target_rules.end();
  Settings settings = config.settings;
  if (has_rule && rule->override_cores) settings.override_cores = rule->override_cores;
  if (has_rule && !rule->gc_logs.empty()) settings.gc_logs = rule->gc_logs;

  return Selection{.name = has_rule ? rule->name : "",
                   .by_user = asked_for || has_rule,
                   .settings = std::make_shared<const Settings>(std::move(settings))};
}

}  // namespace jvmpulse
