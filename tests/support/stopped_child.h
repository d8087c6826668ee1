#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

namespace jvmpulse {

// A real process that uses no CPU time from its construction on.
class StoppedChild {
 public:
  explicit StoppedChild(void (*once_continued)() = nullptr) : pid_(::fork()) {
    if (pid_ == 0) {
      if (std::raise(SIGSTOP) == 0 && once_continued != nullptr) once_continued();
      ::_exit(0);
    }
    if (pid_ < 0 || ::waitpid(pid_, nullptr, WUNTRACED) != pid_) throw std::runtime_error("cannot fork");
  }
  StoppedChild(const StoppedChild&) = delete;
  StoppedChild& operator=(const StoppedChild&) = delete;
  ~StoppedChild() {
    ::kill(pid_, SIGKILL);
    ::waitpid(pid_, nullptr, 0);
  }

  int pid() const { return pid_; }

 private:
  int pid_;
};

}  // namespace jvmpulse
