#pragma once

#include "predictors/g1_pause_model.h"
#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

// The model's inputs, in its units, from a pause that has G1 details.
G1Evacuation evacuation_of(const GcPause& pause);

}  // namespace jvmpulse
