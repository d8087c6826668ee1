#pragma once

#include <string>

#include "exporter/commands/syntax.h"

namespace jvmpulse {

// jvmpulse(1), as in deploy/man.
std::string render_manual_page(const Syntax& syntax);

}  // namespace jvmpulse
