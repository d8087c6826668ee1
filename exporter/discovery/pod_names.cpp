#include "exporter/discovery/pod_names.h"

#include <re2/re2.h>

#include <vector>

#include "base/text.h"

namespace jvmpulse {
namespace {

// Takes the first answer that is a name by Kubernetes' rules.
void learn_name(std::string& known, std::string_view answer) {
  static const RE2 kName("[a-z0-9][-a-z0-9.]{0,252}");
  const std::string name(trim(answer));
  if (known.empty() && RE2::FullMatch(name, kName)) known = name;
}

std::vector<std::string> list_node_logs(const Host& host, const std::string& folder) {
  const auto logs = Directory::open(host.logs_path);
  return (logs ? logs->list(folder) : logs.problem()).optional().value_or(std::vector<std::string>());
}

// The kubelet mounts pods/UID/containers/CONTAINER/ID as the termination log.
void learn_from_mounts(const Process& process, TargetLabels& labels) {
  static const RE2 kMount(R"((?m)^\d+ \d+ \S+ \S*/([-0-9a-f]{32,36})/containers/([^/\s]+)/[0-9a-f]+ )");
  const std::string mounts = process.directory.read_kernel_file("mountinfo").optional().value_or("");
  std::string uid;
  std::string container;
  if (!RE2::PartialMatch(mounts, kMount, &uid, &container)) return;
  learn_name(labels.pod_uid, uid);
  learn_name(labels.container, container);
}

// pods/NAMESPACE_POD_UID is there before the container starts.
void learn_from_pod_logs(const Host& host, TargetLabels& labels) {
  for (const std::string& entry : list_node_logs(host, "pods")) {
    if (!entry.ends_with('_' + labels.pod_uid)) continue;
    std::string_view fields = entry;
    learn_name(labels.pod_namespace, next_field(fields, '_'));
    learn_name(labels.pod, next_field(fields, '_'));
  }
}

// containers/POD_NAMESPACE_CONTAINER-ID.log
void learn_from_container_logs(const Host& host, TargetLabels& labels) {
  const std::string ending = '-' + labels.container_id + ".log";
  for (const std::string& entry : list_node_logs(host, "containers")) {
    if (!entry.ends_with(ending)) continue;
    std::string_view fields = std::string_view(entry).substr(0, entry.size() - ending.size());
    learn_name(labels.pod, next_field(fields, '_'));
    learn_name(labels.pod_namespace, next_field(fields, '_'));
    learn_name(labels.container, fields);
  }
}

void learn_from_inside(const Process& process, const Environment& environment, TargetLabels& labels) {
  constexpr std::size_t kLongestFile = 256;
  learn_name(labels.pod, environment["HOSTNAME"]);
  const auto root = labels.pod_namespace.empty() ? process.open_root() : Problem{};
  if (!root) return;
  const auto text = root->read_file("/var/run/secrets/kubernetes.io/serviceaccount/namespace", kLongestFile);
  if (text) learn_name(labels.pod_namespace, *text);
}

}  // namespace

TargetLabels find_pod_names(const Process& process, const Environment& environment) {
  TargetLabels labels{.pod_uid = process.container.pod_uid, .container_id = process.container.container_id};
  learn_from_mounts(process, labels);
  if (!labels.pod_uid.empty()) learn_from_pod_logs(*process.host, labels);
  if (!labels.container_id.empty() && (labels.pod.empty() || labels.container.empty()))
    learn_from_container_logs(*process.host, labels);

  // A sidecar is given its pod, and sees no other.
  const Environment ours(process.host->procfs, "self/environ");
  learn_name(labels.pod, ours["JVMPULSE_POD_NAME"]);
  learn_name(labels.pod_namespace, ours["JVMPULSE_POD_NAMESPACE"]);

  if (!labels.pod_uid.empty() || !environment["KUBERNETES_SERVICE_HOST"].empty())
    learn_from_inside(process, environment, labels);
  return labels;
}

PodNameParts split_pod_name(std::string_view pod) {
  // Generated parts have no vowels, so that they spell no words. A CronJob's revision is a count of minutes,
  // and that of OpenShift's DeploymentConfig a count of rollouts.
  static const RE2 kGenerated(
      "(.+?)(?:-([bcdfghjklmnpqrstvwxz2456789]{6,10}|[0-9]{1,10}))?-([bcdfghjklmnpqrstvwxz2456789]{5})");
  // To keep a name within 63 characters, Kubernetes cuts what stands before the last five.
  constexpr std::size_t kLongestName = 63;
  static const RE2 kCut(
      "(.+?)(?:-([bcdfghjklmnpqrstvwxz2456789]{0,10}|[0-9]{1,10}))?([bcdfghjklmnpqrstvwxz2456789]{5})");
  static const RE2 kNumbered("(.+)-([0-9]+)");
  const std::string name(pod);
  PodNameParts parts;
  const auto fits = [&](const RE2& form) {
    return RE2::FullMatch(name, form, &parts.workload, &parts.revision, &parts.replica);
  };
  if (fits(kGenerated) || (name.size() == kLongestName && fits(kCut))) return parts;
  parts.is_stateful = true;
  if (!RE2::FullMatch(name, kNumbered, &parts.workload, &parts.replica)) parts.workload = name;
  return parts;
}

}  // namespace jvmpulse
