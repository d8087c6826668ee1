#pragma once

#include <functional>
#include <optional>

#include "base/directory.h"

namespace jvmpulse {

// Shows each line of /proc/PID/maps to `found` until that answers true. The list is read in pieces: with
// thousands of threads it is larger than all else that we hold.
std::optional<Problem> search_mappings(const Directory& process_directory,
                                       const std::function<bool(std::string_view)>& found);

}  // namespace jvmpulse
