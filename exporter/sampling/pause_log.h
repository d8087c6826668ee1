#pragma once

#include "exporter/snapshot.h"

namespace jvmpulse {

// At the level debug, logs a line for each pause or group of pauses that is new in this snapshot.
void log_pauses(const Snapshot& snapshot);

}  // namespace jvmpulse
