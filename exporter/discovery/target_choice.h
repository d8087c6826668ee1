#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "model/target_identity.h"

namespace jvmpulse {

// What a user named fits no target, or several. The message lists those to choose from.
struct TargetChoiceError : std::runtime_error {
  TargetChoiceError(const std::string& message, bool several)
      : std::runtime_error(message), fits_several(several) {}

  bool fits_several;
};

// The one target that has `wanted` as its pid, its name or its service. An empty `wanted` fits all. Throws
// TargetChoiceError.
const TargetIdentity& choose_target(std::span<const TargetIdentity> targets, std::string_view wanted);

// "shop (pid 7)".
std::string name_and_pid(const TargetIdentity& target);

}  // namespace jvmpulse
