#include "exporter/discovery/selection.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "sources/jvm/launch/jvm_options.h"

namespace jvmpulse {
namespace {

std::string command_line_of(const Process& process) {
  return fmt::format("{}", fmt::join(process.arguments, " "));
}

bool fits_pattern(const Process& process, const std::string& command, const Pattern& pattern) {
  return RE2::PartialMatch(process.comm, *pattern) || RE2::PartialMatch(command, *pattern);
}

// The JDK's servers, such as rmiregistry, jstatd and jwebserver, are not among them.
bool is_jdk_tool(const Process& process) {
  static const RE2 kLauncher(
      "jar|jarsigner|javac|javadoc|javah|javap|jcmd|jconsole|jdb|jdeprscan|jdeps|jdmpview|jextract|jfr|jhat|"
      "jhsdb|"
      "jimage|jinfo|jlink|jmap|jmod|jnativescan|jpackage|jpackcore|jps|jshell|jstack|jstat|keytool|"
      "native2ascii|"
      "pack200|rmic|schemagen|serialver|traceformat|wsgen|wsimport|xjc");
  static const RE2 kMain(
      R"((?:[\w.]+/)?(?:sun\.tools\.(?:jar|jcmd|jconsole|jinfo|jmap|jps|jstack|jstat)|sun\.security\.tools|)"
      R"(sun\.jvm\.hotspot|com\.sun\.tools\.(?:javac|javadoc|javap|jdeps)|jdk\.jfr\.internal\.tool|)"
      R"(jdk\.(?:internal\.)?jshell)\..*|jdk\.(?:compiler|jartool|javadoc|jfr|jlink|jshell))");
  if (!is_java_launcher(process)) return RE2::FullMatch(process.comm, kLauncher);
  return RE2::FullMatch(read_main_argument(process).optional().value_or(""), kMain);
}

}  // namespace

bool is_excluded(const Process& process, const Config& config) {
  const std::string command = config.excludes.empty() ? "" : command_line_of(process);
  return std::any_of(config.excludes.begin(), config.excludes.end(),
                     [&](const Pattern& pattern) { return fits_pattern(process, command, pattern); });
}

std::optional<Selection> select_process(const Process& process, const Config& config) {
  if (is_excluded(process, config)) return std::nullopt;
  const std::string command = command_line_of(process);
  // Our own arguments tend to name the target, and so do those of the sudo or shell that started us.
  const bool is_ours =
      (process.host->own_pid_namespace && process.pid == ::getpid()) || contains(command, "--target.match");
  const auto matches = [&](const Pattern& pattern) {
    return !is_ours && fits_pattern(process, command, pattern);
  };
  const bool asked_for =
      std::find(config.pids.begin(), config.pids.end(), process.pid) != config.pids.end() ||
      std::any_of(config.matches.begin(), config.matches.end(), matches);
  const bool is_java = process.vm != Vm::kNone || process.is_native_image;
  if (!asked_for && (!config.watches_every_jvm() || !is_java || is_jdk_tool(process))) return std::nullopt;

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
