#pragma once

#include <memory>
#include <string>

#include "base/directory.h"
#include "sources/jvm/gclog/locate/located_log.h"

namespace jvmpulse {

// The file in which the standard output or error of a process ends up: the one that it is redirected to, or
// its container's log under --path.logs. A pipe itself is never opened.
Result<LocatedLog> find_output_log(const std::shared_ptr<const Process>& process, int descriptor);

// The path, as we see it, of the file into which the kubelet's runtime or Docker copies a container's output.
// `machine` is our own "/", and `logs_path` where the node's /var/log is mounted.
Result<std::string> find_container_log(const Directory& machine, const std::string& logs_path,
                                       const std::string& container_id);

}  // namespace jvmpulse
