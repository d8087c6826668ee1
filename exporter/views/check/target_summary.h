#pragma once

#include "exporter/views/check/text_writer.h"
#include "model/snapshot.h"

namespace jvmpulse {

// One target's part of `check`: what it is, its sources, its main figures, its busiest pools and its
// findings.
void summarize_target(const TargetSnapshot& target, const TextWriter& out);

}  // namespace jvmpulse
