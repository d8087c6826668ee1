#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace jvmpulse {

// What HotSpot's hs_err file says of the JVM's end. The file also holds the arguments, the environment, the
// names of threads and free-form messages, none of which is taken. Each text is printable, and may be empty.
struct CrashReport {
  enum class Kind {
    kFault,             // a signal, or a check of the JVM's own
    kOutOfMemoryError,  // under -XX:+CrashOnOutOfMemoryError
    kOutOfNativeMemory,
  };

  // A report is known by this much of its start, and read up to kMostBytes.
  static constexpr std::size_t kLatestOpening = 4096;
  static constexpr std::size_t kMostBytes = std::size_t{4} << 20;

  Kind kind = Kind::kFault;
  std::string
      error;  // "SIGSEGV", "Internal Error (debug.cpp:289)", "Java heap space", "malloc of 4096 bytes"
  std::string frame;  // "C [libz.so+0x1f2] inflate+0x2"
  std::string version;
  std::optional<int> pid;
  std::string time;  // as the JVM wrote it
  std::optional<double> uptime_seconds;
};

// Empty if the text is no such report.
std::optional<CrashReport> parse_crash_report(std::string_view text);

// Such as "SIGSEGV in C [libz.so+0x1f2] inflate+0x2".
std::string summary_of(const CrashReport& report);

}  // namespace jvmpulse
