#pragma once

namespace jvmpulse {

// What an engine knows. An unknown value is never replaced by a placeholder here; that is left to the export.
enum class Status {
  kOk,
  kWarmingUp,  // the source is readable, but has given no usable interval or sample yet
  kFailed,     // the latest attempt to read the source failed
};

}  // namespace jvmpulse
