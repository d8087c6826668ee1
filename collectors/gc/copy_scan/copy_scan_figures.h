#pragma once

#include <string_view>

#include "collectors/engines/copy_scan_summary.h"

namespace jvmpulse {

// The newest copying collection, from the source that tells most of it.
struct CopyScanFigures {
  std::string_view source;  // "openj9_tgc", "openj9_verbose" or "g1"
  CopyScanSummary newest;
};

}  // namespace jvmpulse
