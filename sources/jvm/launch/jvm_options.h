#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// The options of a JVM in the order in which it applies them, so that the last one wins: from
// JAVA_TOOL_OPTIONS and its kin, the command line, and the option files that those name. Where those do not
// show them all, as under jpackage or JNI, they come from the JVM's own record in hsperfdata. The
// application's own arguments are left out, and so is whatever we may not read. They may hold passwords:
// never show them.
std::vector<std::string> read_jvm_options(const Process& process);

// Whether it was started as `java`, whose syntax is known, and not by a launcher of its own.
bool is_java_launcher(const Process& process);

// Whether the word that follows this option of `java` is its value.
bool takes_next_word(std::string_view option);

// The words of an options variable or an argument file: apart at white space, together within quotes, and
// without the comments that begin with '#'.
std::vector<std::string> split_options(std::string_view text);

// What follows `prefix`, such as "-Dkey=", in the last option that has it. Empty if none has.
std::string_view last_value_of(const std::vector<std::string>& options, std::string_view prefix);

// Whether the last of -XX:+NAME and -XX:-NAME is the former; `otherwise` if there is neither.
bool is_switched_on(const std::vector<std::string>& options, std::string_view name, bool otherwise);

// What `java` was told to run: a class, jar, module or source file. The application's own arguments follow it
// and may be passwords, so it is never guessed. Past an argument file, the JVM's own record counts, or else
// the file if it has not changed since the start. Empty under another launcher. kJvmStarting means that the
// record will soon say more.
Result<std::string> read_main_argument(const Process& process);

}  // namespace jvmpulse
