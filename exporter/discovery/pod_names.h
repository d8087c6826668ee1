#pragma once

#include <string>
#include <string_view>

#include "model/target_identity.h"
#include "sources/linux/proc/environment.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// All of a process's labels but its service, with no access to the Kubernetes API.
TargetLabels find_pod_names(const Process& process, const Environment& environment);

// A pod's name, taken apart: "shop-7d9f8b6c5d-x7k2p", "kafka-0".
struct PodNameParts {
  std::string workload;
  std::string revision;  // of a Deployment, a DeploymentConfig or a CronJob
  std::string replica;
  bool is_stateful = false;  // the pod that replaces it has the same name
};
PodNameParts split_pod_name(std::string_view pod);

}  // namespace jvmpulse
