#pragma once

#include <string>
#include <vector>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// What a JVM was given at its start, as its variables, its command line and the option files that those name
// show it. All of it may hold passwords: never show it.
struct GivenLaunch {
  std::vector<std::string> options;  // in the order in which the JVM applies them
  std::string main;                  // empty if unknown
  std::string class_path;            // empty if no option names one
  // False under another launcher than `java`, and if an argument file is unreadable or has changed since.
  bool is_complete = true;
};

GivenLaunch read_given_launch(const Process& process);

}  // namespace jvmpulse
