#pragma once

#include "collectors/exits/last_samples.h"
#include "model/figures.h"
#include "sources/jvm/crash/exit_evidence.h"

namespace jvmpulse {

// The reason and the evidence; the times are left to the caller. `last` are the figures of its last tick.
TargetExit judge_exit(const ExitEvidence& evidence, const LastSamples& samples, const Figures& last);

}  // namespace jvmpulse
