#pragma once

#include "collectors/findings/rules/rules.h"

namespace jvmpulse {

// These take --read-memory.
Rule diagnose_deadlock;
Rule diagnose_saturated_pool;

}  // namespace jvmpulse
