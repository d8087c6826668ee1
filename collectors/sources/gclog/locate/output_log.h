#pragma once

#include <memory>

#include "collectors/sources/gclog/locate/located_log.h"

namespace jvmpulse {

// The file in which the standard output or error of a process ends up: the one that it is redirected to, or
// its container's log under --path.logs. A pipe itself is never opened.
Result<LocatedLog> find_output_log(const std::shared_ptr<const Process>& process, int descriptor);

}  // namespace jvmpulse
