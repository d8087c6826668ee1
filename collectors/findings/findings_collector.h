#pragma once

#include "collectors/core/collector.h"

namespace jvmpulse {

// Applies the table of rules to what the earlier rows wrote, and fills Report::findings.
Plugin findings_plugin();

}  // namespace jvmpulse
