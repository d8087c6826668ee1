#pragma once

#include <string_view>

// An application can print anything into a log that it shares with the JVM, also lines that look like the
// JVM's. So text becomes a label only through these functions, each of which returns "" for what it does not
// know.

namespace jvmpulse {

/// A cause of a collection, in HotSpot's or OpenJ9's words.
std::string_view known_cause(std::string_view text);

/// The version that begins `text`, such as `21.0.10` or `1.8.0_472`.
std::string_view leading_java_version(std::string_view text);

}  // namespace jvmpulse
