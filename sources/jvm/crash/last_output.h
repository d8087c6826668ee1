#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// What a JVM's last output seems to say. An application can print any of it, so it proves nothing by itself.
struct OutputSigns {
  bool has_text = false;
  bool out_of_memory = false;  // it names an OutOfMemoryError
  bool about_heap = false;     // of the Java heap
  bool ended_main_thread = false;
  bool aborted_for_it = false;  // as -XX:+CrashOnOutOfMemoryError says
  bool crash_report = false;    // the opening of one, with this JVM's pid
};

// The end of a JVM's standard output and error, where they are files or end up in its container's log. None
// of the text is kept.
class LastOutput {
 public:
  explicit LastOutput(const Process& process);

  void note_alive(const Process& process);
  // In what was written during about the last kLastMoments.
  OutputSigns signs(int own_pid) const;

 private:
  static constexpr std::chrono::seconds kLastMoments{5};

  struct Length {
    std::chrono::nanoseconds at;
    std::uint64_t bytes;
  };
  struct Stream {
    // A container's log is opened anew each time, since the runtime rotates it.
    Result<struct stat> status() const;
    std::string recent_text() const;

    Result<File> held;
    std::string path;
    std::deque<Length> lengths;
  };

  std::vector<Stream> streams_;
  // The runtime links a container's log soon after it has started the container.
  std::optional<std::chrono::nanoseconds> seek_container_log_until_;
};

}  // namespace jvmpulse
