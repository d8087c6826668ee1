#include "findings/rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "findings/families.h"

namespace jvmpulse {
namespace {

// These come from the JVM's environment, and will be pasted into a shell.
bool is_plain_name(std::string_view name) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '.';
  };
  return !name.empty() && name.front() != '-' && std::ranges::all_of(name, is_plain);
}

// How to run a command beside the JVM.
struct WayIn {
  std::string prefix;
  std::optional<int> pid;
};

WayIn way_into(const TargetIdentity& target) {
  const TargetLabels& labels = target.labels;
  if (!target.own_pid) return {"", target.pid};
  if (is_plain_name(labels.pod)) {
    const auto option = [](std::string_view flag, const std::string& value) {
      return is_plain_name(value) ? fmt::format("{} {} ", flag, value) : "";
    };
    return {fmt::format("kubectl exec {}{}{} -- ", option("-n", labels.pod_namespace),
                        option("-c", labels.container), labels.pod),
            target.own_pid};
  }
  // Seen from outside its container, as from the host.
  if (target.own_pid != target.pid && is_plain_name(labels.container_id)) {
    return {fmt::format("docker exec {:.12} ", labels.container_id), target.own_pid};
  }
  return {"", target.pid};
}

std::string with_commands_for(std::string_view remedy, const TargetIdentity& target) {
  constexpr std::string_view kPid = "PID";
  std::string text;
  while (!remedy.empty()) {
    text += next_field(remedy, '`');
    std::string command(next_field(remedy, '`'));
    // jvmpulse is not in the JVM's container: it runs where this one does.
    const WayIn way = command.starts_with("jvmpulse ") ? WayIn{"", target.pid} : way_into(target);
    if (const std::size_t at = command.find(kPid); way.pid && at != std::string::npos) {
      text += way.prefix;
      command.replace(at, kPid.size(), std::to_string(*way.pid));
    }
    text += command;
  }
  return text;
}

}  // namespace

Finding Rule::finding_of(const Diagnosis& diagnosis, const TargetIdentity& target) const {
  constexpr std::size_t kLongestSubject = 200;
  return {.name = name,
          .title = title,
          .evidence = diagnosis.evidence,
          .remedy = with_commands_for(diagnosis.remedy, target),
          .severity = diagnosis.severity.value_or(severity),
          .subject = printable(std::string_view(diagnosis.subject).substr(0, kLongestSubject)),
          .advice = advice,
          .topics = topics,
          .resource = resource};
}

std::span<const Rule> all_rules() {
  static const std::vector<Rule> kRules = [] {
    std::vector<Rule> rules;
    for (const auto family : {stops_rules, restarts_rules, out_of_memory_rules, heap_rules, deadlock_rules,
                              blocking_rules, requests_rules, container_rules, resources_rules, native_rules,
                              gc_causes_rules, cpu_rules, gc_capacity_rules, compiler_rules}) {
      std::ranges::move(family(), std::back_inserter(rules));
    }
    return rules;
  }();
  return kRules;
}

}  // namespace jvmpulse
