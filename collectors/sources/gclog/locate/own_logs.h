#pragma once

#include <memory>
#include <string>

#include "collectors/sources/gclog/locate/located_log.h"

namespace jvmpulse {

// Finds the GC logs of a process unaided: among its open files, those that its options name, or else those
// that read like a GC log; and by its options alone where its open files are closed to us. Its standard
// streams and its pipes are never read. Where there is no log, the problem names the cause.
TargetLogs find_own_logs(const std::shared_ptr<const Process>& process);

// Whether a file called `name` is, or is rotated from, the one that an option of the process gives as
// `given`.
bool is_named_by_option(const Process& process, const std::string& given, const std::string& name);

}  // namespace jvmpulse
