#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "model/target_identity.h"

namespace jvmpulse {

// What a user named fits no target, or several. The message lists those to choose from.
struct TargetChoiceError : std::runtime_error {
  TargetChoiceError(const std::string& message, bool several)
      : std::runtime_error(message), fits_several(several) {}

  bool fits_several;
};

// Those that `wanted` fits best. It is a pid, or whatever a table or a message calls a target: its name, its
// service, "shop (shop-2)", "shop (pid 7)", its pod, or the start of one that was cut to "shop-ba~". An empty
// `wanted` fits all. Throws TargetChoiceError if none fits.
std::vector<const TargetIdentity*> targets_named(std::span<const TargetIdentity> targets,
                                                 std::string_view wanted);

// The same, where it must be only one.
const TargetIdentity& choose_target(std::span<const TargetIdentity> targets, std::string_view wanted);

// "shop (pid 7)".
std::string name_and_pid(const TargetIdentity& target);

}  // namespace jvmpulse
