#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "collectors/plan.h"
#include "collectors/plugin.h"
#include "exporter/http/server.h"
#include "exporter/log.h"
#include "exporter/record/record_settings.h"
#include "model/metric.h"

namespace jvmpulse {

using Pattern = std::shared_ptr<const re2::RE2>;

// A name and settings of their own for the watched processes that have `pid` or match `match`.
struct TargetRule {
  std::optional<int> pid;
  Pattern match;
  std::string name;
  std::optional<double> override_cores;
  std::vector<std::string> gc_logs;
};

// What the label `target` is made from.
enum class NameStyle { kCommand, kService };

// All that flags and the configuration file can say, at its defaults.
struct Config {
  // The enabled collectors, and what they need.
  std::vector<PlannedPlugin> plan() const;
  bool watches_every_jvm() const { return pids.empty() && matches.empty(); }

  WebSettings web{.listen_addresses = {":10147"}};
  std::string telemetry_path = "/metrics";
  MetricSet metric_set = MetricSet::kFull;
  bool drop_in_labels = false;
  std::string procfs = "/proc";
  std::string sysfs = "/sys";
  std::string logs = "/var/log";
  RecordSettings storage;
  LogLevel log_level = LogLevel::kInfo;
  LogFormat log_format = LogFormat::kText;

  bool lets_targets_rest = true;  // unless the interval is given
  std::vector<int> pids;
  std::vector<Pattern> matches;
  std::vector<Pattern> excludes;
  std::vector<TargetRule> target_rules;
  NameStyle target_names = NameStyle::kCommand;
  std::map<std::string, bool, std::less<>> collector_switches;
  Settings settings;
};

}  // namespace jvmpulse
