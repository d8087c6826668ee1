#include "exporter/config/rules.h"

#include <re2/re2.h>

#include "base/text.h"
#include "exporter/config/values.h"

namespace jvmpulse {
namespace {

std::string read_label(const YamlValue& value) {
  constexpr std::size_t kLongestLabel = 128;
  std::string label = read_word(value);
  if (label.size() > kLongestLabel) value.reject("longer than 128 bytes");
  if (label != printable(label)) value.reject("holds a control character, or is not UTF-8");
  return label;
}

}  // namespace

TargetRule read_target_rule(const YamlValue& entry) {
  TargetRule rule;
  for (const YamlValue& value : entry.entries()) {
    const std::string key = plain_spelling(value.key);
    if (key == "pid") {
      rule.pid = read_pid(value);
    } else if (key == "match") {
      rule.match = read_pattern(value);
    } else if (key == "name") {
      rule.name = read_label(value);
    } else if (key == "cores") {
      rule.override_cores = read_cores(value);
    } else if (key == "gc-log") {
      rule.gc_logs = read_list(value, read_word);
    } else {
      value.reject_unknown_key(std::vector<std::string>{"pid", "match", "name", "cores", "gc-log"});
    }
  }
  if (rule.pid.has_value() == (rule.match != nullptr)) entry.reject("a rule needs either 'match' or 'pid'");
  return rule;
}

ThreadRule read_thread_rule(const YamlValue& entry) {
  ThreadRule rule;
  for (const YamlValue& value : entry.entries()) {
    const std::string key = plain_spelling(value.key);
    if (key == "match") {
      rule.match = read_pattern(value);
    } else if (key == "pool") {
      rule.pool = read_label(value);
      if (contains(rule.pool, "$1") || contains(rule.pool, "${"))
        value.reject(R"(write a group as \1, not $1)");
    } else if (key == "role") {
      rule.role = static_cast<Role>(read_choice(value, {"gc", "jit", "vm", "app"}));
    } else {
      value.reject_unknown_key(std::vector<std::string>{"match", "pool", "role"});
    }
  }
  if (!rule.match || (rule.pool.empty() && !rule.role))
    entry.reject("a rule needs 'match', and 'pool' or 'role'");
  if (std::string error; !rule.match->CheckRewriteString(rule.pool, &error)) entry.reject("pool: " + error);
  return rule;
}

}  // namespace jvmpulse
