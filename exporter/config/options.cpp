#include "exporter/config/options.h"

#include "exporter/config/rules.h"
#include "exporter/config/values.h"
#include "exporter/sampling/collector_table.h"

namespace jvmpulse {
namespace {

using Form = Option::Form;
using Value = const YamlValue&;

std::string read_telemetry_path(Value value) {
  std::string path = value.text();
  if (!path.starts_with('/') || path.find_first_of(" ?#%") != std::string::npos) {
    value.reject("expected a path such as /metrics");
  }
  if (path == "/" || path.starts_with("/-/") || path.starts_with("/api/") ||
      path.starts_with("/debug/pprof/"))
    value.reject("another route has this path");
  return path;
}

LogLevel read_log_level(Value value) {
  if (plain_spelling(value.text()) == "warning") return LogLevel::kWarn;  // as the log itself spells it
  return static_cast<LogLevel>(read_choice(value, {"debug", "info", "warn", "error"}));
}

std::vector<Option> plain_options() {
  return {
      {"web.listen-address", "ADDRESS", "Where to listen; repeatable (default :10147)",
       [](Value value, Config& config) {
         config.web.listen_addresses = read_list(value, read_word);
         if (config.web.listen_addresses.empty()) value.reject("needs a value");
       },
       Form::kRepeatable},
      {"web.telemetry-path", "PATH", "The route of the metrics (default /metrics)",
       [](Value value, Config& config) { config.telemetry_path = read_telemetry_path(value); }},
      {"web.config.file", "FILE", "TLS and passwords, in the exporter-toolkit format",
       [](Value value, Config& config) { config.web.config_file = value.text(); }},
      {"web.share-code", "", "Give stacks and profiles to every client, not only to local or signed-in ones",
       [](Value value, Config& config) { config.web.shares_code = read_switch(value); }, Form::kSwitch},
      {"metrics.set", "full|lean", "All series, or the few on which the alerts work (default full)",
       [](Value value, Config& config) {
         config.metric_set = static_cast<MetricSet>(read_choice(value, {"full", "lean"}));
       }},
      {"metrics.drop-in-labels", "",
       "Give jvm_* and process_* each JVM's instance, application, namespace and pod",
       [](Value value, Config& config) { config.drop_in_labels = read_switch(value); }, Form::kSwitch},

      {"target.pid", "PID", "Watch this process, JVM or not; repeatable",
       [](Value value, Config& config) { config.pids = read_list(value, read_pid); }, Form::kRepeatable},
      {"target.match", "REGEX", "Watch processes whose name or command line matches; repeatable",
       [](Value value, Config& config) { config.matches = read_list(value, read_pattern); },
       Form::kRepeatable},
      {"target.exclude", "REGEX", "Leave alone processes whose name or command line matches; repeatable",
       [](Value value, Config& config) { config.excludes = read_list(value, read_pattern); },
       Form::kRepeatable},
      {"target.names", "command|service", "What the label 'target' is made from (default command)",
       [](Value value, Config& config) {
         config.target_names = static_cast<NameStyle>(read_choice(value, {"command", "service"}));
       }},
      {"target.rules", "", "",
       [](Value value, Config& config) { config.target_rules = read_list(value, read_target_rule); },
       Form::kFileOnly},
      {"gc-log", "GLOB", "A GC log that jvmpulse does not find by itself; repeatable",
       [](Value value, Config& config) { config.settings.gc_logs = read_list(value, read_word); },
       Form::kRepeatable},

      {"read-memory", "", "Read the JVM's memory where the kernel allows it (default on)",
       [](Value value, Config& config) { config.settings.read_memory = read_switch(value); }, Form::kSwitch},
      {"sample.interval", "TIME", "Time between samples (default: 1s, and up to 5s while a JVM is steady)",
       [](Value value, Config& config) {
         config.settings.interval = read_interval(value);
         config.lets_targets_rest = false;
       }},
      {"first-sample", "omit|zero|minus-one", "What the load gauges show while unknown (default omit)",
       [](Value value, Config& config) {
         config.settings.first_sample =
             static_cast<FirstSample>(read_choice(value, {"omit", "zero", "minus-one"}));
       }},
      {"entitlement.cores", "CORES", "Take this as the CPU limit, whatever the kernel says",
       [](Value value, Config& config) { config.settings.override_cores = read_cores(value); }},
      {"entitlement.hypervisor-cores", "CORES", "The cores that the hypervisor grants this machine",
       [](Value value, Config& config) { config.settings.hypervisor_cores = read_cores(value); }},
      {"threads.max-pools", "COUNT", "Pools per target before the rest become 'other' (default 64)",
       [](Value value, Config& config) {
         config.settings.max_pools = static_cast<std::size_t>(read_integer(value, 2, 1024));
       }},
      {"threads.rules", "", "",
       [](Value value, Config& config) { config.settings.thread_rules = read_list(value, read_thread_rule); },
       Form::kFileOnly},

      {"forecast.alpha", "NUMBER", "Weight of the newest sample in a decaying average (default 0.3)",
       [](Value value, Config& config) { config.settings.forecast.alpha = read_number(value, 0.001, 1); }},
      {"forecast.sigma", "NUMBER", "Deviations that 'planning' adds to the average (default 0.5)",
       [](Value value, Config& config) { config.settings.forecast.sigma = read_number(value, 0, 10); }},
      {"forecast.coverage", "NUMBER", "Share of values that 'upper' aims to cover (default 0.95)",
       [](Value value, Config& config) {
         config.settings.forecast.coverage = read_number(value, 0.5, 0.999);
       }},
      {"sizing.min-window", "TIME", "How long a load is watched before sizes are advised (default 5m)",
       [](Value value, Config& config) { config.settings.least_advice_window = read_window(value); }},

      {"storage", "", "Keep a record of findings, exits and charts on disk (default on)",
       [](Value value, Config& config) { config.storage.is_on = read_switch(value); }, Form::kSwitch},
      {"storage.path", "DIR", "The record's folder (default $STATE_DIRECTORY, else $XDG_STATE_HOME/jvmpulse)",
       [](Value value, Config& config) { config.storage.path = read_folder(value); }},
      {"storage.max-size", "SIZE", "The most that the record takes on disk (default 256MiB)",
       [](Value value, Config& config) { config.storage.max_bytes = read_record_size(value); }},
      {"storage.retention", "TIME", "How long the record keeps what has happened (default 14d)",
       [](Value value, Config& config) { config.storage.retention = read_retention(value); }},

      {"path.procfs", "DIR", "Where procfs is mounted (default /proc)",
       [](Value value, Config& config) { config.procfs = read_word(value); }},
      {"path.sysfs", "DIR", "Where sysfs is mounted (default /sys)",
       [](Value value, Config& config) { config.sysfs = read_word(value); }},
      {"path.logs", "DIR", "Where the node's containers/ and pods/ are (default /var/log)",
       [](Value value, Config& config) { config.logs = read_word(value); }},
      {"log.level", "debug|info|warn|error", "The least that is logged (default info)",
       [](Value value, Config& config) { config.log_level = read_log_level(value); }},
      {"log.format", "text|json", "The log's format (default text)",
       [](Value value, Config& config) {
         config.log_format = static_cast<LogFormat>(read_choice(value, {"text", "json"}));
       }},
  };
}

}  // namespace

std::vector<Option> all_options() {
  std::vector<Option> options = plain_options();
  for (const Plugin& plugin : all_collectors()) {
    const std::string name(plugin.name);
    options.push_back(
        {"collector." + name, "",
         std::string(plugin.summary) + (plugin.presence == Presence::kOn ? "" : " Off by default."),
         [name](Value value, Config& config) { config.collector_switches[name] = read_switch(value); },
         Form::kSwitch});
  }
  return options;
}

}  // namespace jvmpulse
