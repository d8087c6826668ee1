#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

/// Whether the workers of a copying collection are busy or starving, from G1's and OpenJ9's logs.
Plugin copy_scan_plugin();

}  // namespace jvmpulse
