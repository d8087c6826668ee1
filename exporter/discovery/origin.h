#pragma once

#include <string>

#include "model/target_identity.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// `unit` is its systemd service, or empty.
ProcessOrigin origin_of(const Process& process, const TargetLabels& labels, const std::string& unit);

}  // namespace jvmpulse
