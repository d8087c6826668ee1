#pragma once

#include <string_view>

namespace jvmpulse {

/// A quick sieve for a log that is nearly all the application's. True for a line that opens as applications'
/// lines do, and in which nothing that we read can begin. In doubt it is false. The text may be JSON-escaped.
bool is_application_text(std::string_view line);

}  // namespace jvmpulse
