#pragma once

#include <unistd.h>

#include <optional>
#include <string>
#include <vector>

namespace jvmpulse {

// What a JVM's options say of its GC logging. File names are as given, with their % tokens.
struct LogOptions {
  // The file that its pauses go to; of several, the one with the most detail.
  std::optional<std::string> file;
  // Whether OpenJ9 writes `file` as a ring of numbered files.
  bool ring = false;
  bool on_standard_stream = false;
  int standard_stream = STDOUT_FILENO;  // the descriptor of that stream
  // OpenJ9's -Xtgc output.
  std::optional<std::string> trace_file;
};

LogOptions parse_log_options(const std::vector<std::string>& jvm_options, bool is_openj9 = false);

}  // namespace jvmpulse
