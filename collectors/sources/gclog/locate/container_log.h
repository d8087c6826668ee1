#pragma once

#include <string>

#include "collectors/sources/io/directory.h"

namespace jvmpulse {

// The path, as we see it, of the file into which the kubelet's runtime or Docker copies a container's output.
// `machine` is our own "/", and `logs_path` where the node's /var/log is mounted.
Result<std::string> find_container_log(const Directory& machine, const std::string& logs_path,
                                       const std::string& container_id);

}  // namespace jvmpulse
