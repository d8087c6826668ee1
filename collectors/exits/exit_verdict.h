#pragma once

#include "model/target_exit.h"
#include "sources/jvm/crash/exit_evidence.h"

namespace jvmpulse {

// What the samples showed of a JVM in its last moments.
struct LastSigns {
  bool logged_out_of_memory = false;
  bool heap_was_full = false;
};

// The reason and the evidence; the times are left to the caller.
TargetExit judge_exit(const ExitEvidence& evidence, const LastSigns& signs);

}  // namespace jvmpulse
