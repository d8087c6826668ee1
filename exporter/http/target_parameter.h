#pragma once

#include <string_view>

#include "exporter/discovery/target_choice.h"
#include "exporter/http/server.h"
#include "model/snapshot.h"

namespace jvmpulse {

// By this a command tells a refusal of its TARGET from others.
inline constexpr std::string_view kTargetRefusalLead = "?target=: ";

// The running target that ?target= names, or the only process. Throws TargetChoiceError.
TargetIdentity requested_target(const Snapshot& snapshot, const HttpRequest& request);

HttpResponse target_refusal(const TargetChoiceError& error);

}  // namespace jvmpulse
