#pragma once

#include <string>

#include "sources/jvm/gclog/locate/log_options.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// A sentence that ends in the option for a log with all the detail that jvmpulse uses: one that this JVM's
// release accepts, with a file that its user can create. Fails where the release is unknown.
Result<std::string> advise_on_log(const Process& process, const LogOptions& options);

}  // namespace jvmpulse
