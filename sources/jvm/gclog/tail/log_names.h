#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace jvmpulse {

// How the files of one log are named within their folder. Most logs are written under one name, to which
// rotation adds (see rotation.h). OpenJ9 writes verbosegc.001.log, .002.log and so on in turn, and they keep
// their names.
struct LogNames {
  // The log that the JVM was told to write as `name`.
  static LogNames written_as(const std::string& name);
  // The log that a HotSpot file called `name` belongs to, be it the live file or a rotated one.
  static LogNames of_hotspot_file(std::string_view name);
  // Unless the log is `known_ring`, only a number with a leading zero is taken for a place in a ring.
  static LogNames of_openj9_file(const std::string& name, bool known_ring);

  // Whether, by its name alone, that may be one of the log's uncompressed files.
  bool covers(const std::string& name) const;
  // The place in the ring of a file that is covered; empty for the live name and for a dated one.
  std::optional<int> number_of(std::string_view name) const;
  bool operator==(const LogNames&) const = default;

  std::string live;    // empty if all files are numbered
  std::string prefix;  // before the number
  std::string suffix;
};

inline constexpr std::string_view kCurrentSuffix = ".current";

// A file name that a JVM's option gives, as a glob: its % tokens become wildcards. `pid` is the glob for the
// process's number.
std::string glob_of_tokens(std::string_view name, std::string_view pid);

// Whether `name` is the file that `glob` describes, or a rotated one of it.
bool names_log_file(const std::string& glob, const std::string& name);

// A short name for a log: without its extension and wildcards, and without the pid, date or other long number
// that changes from one run to the next.
std::string stem_of_log(std::string_view name);

struct SplitPath {
  std::string folder;  // with its last slash
  std::string name;
};
SplitPath split_path(const std::string& path);

}  // namespace jvmpulse
