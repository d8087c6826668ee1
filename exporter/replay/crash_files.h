#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace jvmpulse {

// What a file that a JVM left behind tells of its end. None of the JVM's arguments or environment is in it.
struct CrashFileSummary {
  std::string title;
  std::vector<std::pair<std::string, std::string>> rows;  // a label and its text, both printable
};

// For an hs_err file or an hsperfdata file. Empty for any other.
std::optional<CrashFileSummary> read_crash_file(const std::string& path);

}  // namespace jvmpulse
