#include "exporter/discovery/profile.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <utility>

#include "base/text.h"
#include "exporter/discovery/origin.h"
#include "exporter/discovery/pod_names.h"
#include "exporter/discovery/service_name.h"
#include "sources/jvm/launch/jvm_options.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {
namespace {

std::string command_name_of(const Process& process, std::string_view main) {
  std::string name = unpacked_application_name(process, main);
  if (name.empty()) name = name_from_main(main);
  if (name.empty()) name = printable(process.comm);
  return name.empty() ? "unnamed" : name;
}

std::string without_versions(std::string path) {
  static const RE2 kVersion(R"(\d+(\.\d+)+(-SNAPSHOT)?|\d{8,})");
  RE2::GlobalReplace(&path, kVersion, "");
  return path;
}

// What sets one program apart from another. Tuning and upgrades are left out: the JVM's path and its options
// but for properties, the class path, and the versions in the names of the jar and the working directory.
std::string command_of(const Process& process, std::string_view main) {
  std::string command = without_versions(absolute_path(process, std::string()));
  const bool is_java = is_java_launcher(process);
  bool is_past_options = !is_java;
  bool value_follows = false;
  for (std::size_t index = is_java ? 1 : 0; index < process.arguments.size(); ++index) {
    const std::string& word = process.arguments[index];
    if (!is_past_options && std::exchange(value_follows, takes_next_word(word))) continue;
    if (is_past_options || !word.starts_with('-') || word.starts_with("-D") || word.starts_with("--module="))
      command += '\n' + (word == main ? without_versions(word) : word);
    is_past_options |= !word.starts_with('-');
  }
  return command;
}

// The runtime writes this file once for a pod, however often its containers restart.
std::int64_t creation_time_of_pod(const Process& process) {
  const auto root = process.open_root();
  const auto status = root ? root->status("/etc/hostname") : root.problem();
  return status ? modified_at(*status).time_since_epoch().count() : 0;
}

std::string first_known(std::initializer_list<std::string> names) {
  const auto* known =
      std::find_if(names.begin(), names.end(), [](const auto& name) { return !name.empty(); });
  return known == names.end() ? "" : *known;
}

}  // namespace

Profile profile_of(const Process& process, std::string_view main) {
  const Environment environment(process.directory);
  const auto options = process.vm == Vm::kNone ? std::vector<std::string>() : read_jvm_options(process);
  Profile profile{.command_name = command_name_of(process, main),
                  .labels = find_pod_names(process, environment)};
  TargetLabels& labels = profile.labels;
  const PodNameParts pod = split_pod_name(labels.pod);
  const std::string unit = unit_name_in(process.directory.read_kernel_file("cgroup").optional().value_or(""));
  const std::string given_name =
      first_known({declared_service_name(options, environment), pod.workload, labels.container, unit});
  labels.service = first_known({given_name, launcher_name(main, options), profile.command_name});

  const std::hash<std::string> hash;
  const std::string command = command_of(process, main);
  const std::string role = fmt::format("{}\n{}\n{}\n{}\n", given_name, labels.pod_namespace, labels.container,
                                       pod.is_stateful ? labels.pod : pod.workload);
  const std::string place = first_known({labels.pod, labels.pod_uid, labels.container_id});
  profile.traits = role + place + '\n' + command;
  // With no name given, only the command says what it is.
  profile.kinship = {.instance = hash(profile.traits),
                     .lineage = hash(given_name.empty() ? role + command : role),
                     .revision = pod.revision};
  profile.origin = origin_of(process, labels, unit);
  profile.digest = fmt::format("{:04x}", profile.kinship.instance & 0xFFFFU);
  profile.mark = pod.replica.empty() ? profile.digest : pod.replica;
  if (!labels.pod.empty() && !pod.is_stateful) profile.pod_created = creation_time_of_pod(process);
  return profile;
}

}  // namespace jvmpulse
