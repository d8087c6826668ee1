#pragma once

#include <string>

#include "collectors/sources/proc/process.h"

namespace jvmpulse {

// What `java` was told to run: a class, jar, module or source file. The application's own arguments follow it
// and may be passwords, so it is never guessed. It is taken from the command line only up to the first
// argument file, since that may have changed; past one, only the JVM's own word counts.
Result<std::string> read_main_argument(const Process& process);

}  // namespace jvmpulse
