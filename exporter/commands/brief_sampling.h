#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <thread>

#include "base/clock.h"
#include "exporter/config/config.h"
#include "model/snapshot.h"

namespace jvmpulse {

inline constexpr Nanos kLongestWaitForChecks = std::chrono::seconds(45);

// What `check` and `top --once` share.
struct BriefOptions {
  bool fails_on(std::optional<Severity> worst) const { return fail_on && worst && *worst <= *fail_on; }

  // Without one it samples for a few seconds, and then until no check is too early.
  std::optional<Nanos> duration;
  std::optional<Severity> fail_on;
};

// Finds the targets, reads their backlogs and samples; returns the last snapshot. `announce` is called before
// the wait, of which there is none without a target.
std::shared_ptr<const Snapshot> sample_briefly(Config config, const BriefOptions& options,
                                               const std::function<void()>& announce = {});

// A server has sampled already, so its first answer will do. Only with --duration or --fail-on is it asked
// again, while a check is too early and nothing fails.
template <typename Ask>
auto ask_until_checked(const BriefOptions& options, Ask ask) {
  const Nanos deadline =
      steady_now() + options.duration.value_or(options.fail_on ? kLongestWaitForChecks : Nanos{});
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(500))) {
    auto answer = ask();
    if (!answer.is_too_early || options.fails_on(answer.worst) || steady_now() >= deadline) return answer;
  }
}

}  // namespace jvmpulse
