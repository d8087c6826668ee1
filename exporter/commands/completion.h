#pragma once

#include <cstdint>
#include <string>

#include "exporter/commands/syntax.h"

namespace jvmpulse {

enum class Shell : std::uint8_t { kBash, kZsh, kFish };

// The script that completes every command, flag and choice, as in deploy/completion.
std::string render_completion(const Syntax& syntax, Shell shell);

}  // namespace jvmpulse
