#pragma once

#include <string>

namespace jvmpulse {

// What kind of JVM a target is. Each text is printable, and empty while unknown.
struct JvmDescription {
  std::string vm;  // "hotspot" or "openj9"
  std::string version;
  std::string gc;
};

}  // namespace jvmpulse
