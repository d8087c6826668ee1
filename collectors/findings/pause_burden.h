#pragma once

namespace jvmpulse {

// What pauses have cost over the gauge window. All are shares of wall time.
struct PauseBurden {
  double paused = 0;
  double throttled = 0;     // in pauses, beyond what their work needed, while the quota held the JVM back
  double with_team = 0;     // in long pauses with several workers whose running share is known
  double team_running = 0;  // the same, weighted by that share
};

}  // namespace jvmpulse
