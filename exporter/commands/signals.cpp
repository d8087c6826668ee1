#include "exporter/commands/signals.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/clock.h"

namespace jvmpulse {

Signals::Signals() {
  ::sigemptyset(&taken_);
  for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGURG}) ::sigaddset(&taken_, number);
  sigset_t blocked = taken_;
  ::sigaddset(&blocked, SIGPIPE);  // a client that hangs up, or a closed log pipe, must not end us
  ::sigaddset(&blocked, SIGXFSZ);  // nor a record that meets `ulimit -f`
  ::pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
}

void Signals::release() const { ::pthread_sigmask(SIG_UNBLOCK, &taken_, nullptr); }

Signals::Event Signals::wait_until(std::chrono::nanoseconds deadline) const {
  for (;;) {
    const auto left = std::max(deadline - steady_now(), std::chrono::nanoseconds::zero());
    const auto seconds = std::chrono::floor<std::chrono::seconds>(left);
    const timespec timeout{.tv_sec = seconds.count(), .tv_nsec = (left - seconds).count()};
    const int number = ::sigtimedwait(&taken_, nullptr, &timeout);
    if (number == SIGURG) return Event::kWake;
    if (number > 0) return number == SIGHUP ? Event::kReload : Event::kStop;
    if (errno != EINTR) return Event::kTimeIsUp;
  }
}

// This signal is ignored by default, so one that comes after release() does no harm.
void Signals::wake() { ::kill(::getpid(), SIGURG); }

}  // namespace jvmpulse
