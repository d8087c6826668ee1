#include "exporter/sampling/memory_reader.h"

#include <algorithm>
#include <thread>
#include <type_traits>
#include <utility>

#include "sources/hotspot/native/native_source.h"

namespace jvmpulse {
namespace {

constexpr Nanos kMemoryPollPeriod = std::chrono::milliseconds(100);

// A collection can spoil a trace, and the next may be luckier.
bool is_worth_another_try(Reason reason) {
  return reason == Reason::kObjectsMoving || reason == Reason::kJvmStarting || reason == Reason::kReadError;
}

}  // namespace

TargetMemoryReader::TargetMemoryReader(SourceTarget target, const Settings& settings,
                                       std::function<bool()> is_unwanted)
    : target_(std::move(target)), reads_memory_(settings.read_memory), is_unwanted_(std::move(is_unwanted)) {}

std::optional<Problem> TargetMemoryReader::interruption() const {
  if (is_unwanted_ && is_unwanted_()) return Problem{.reason = Reason::kNotRead};
  if (target_.process->read_stat().failed_with(Reason::kProcessGone))
    return Problem{.reason = Reason::kProcessGone};
  return std::nullopt;
}

std::optional<Problem> TargetMemoryReader::wait_until(Nanos time) const {
  for (;;) {
    if (auto problem = interruption()) return problem;
    const Nanos left = time - steady_now();
    if (left <= Nanos::zero()) return std::nullopt;
    std::this_thread::sleep_for(std::min(left, kMemoryPollPeriod));
  }
}

template <typename Reading, typename ItsSource>
Result<std::shared_ptr<const Reading>> TargetMemoryReader::run(Nanos deadline) const {
  constexpr int kMostTries = 3;
  if (!target_.process) return Problem{.reason = Reason::kNotAJvm, .detail = "only its GC log is in sight"};
  if (!reads_memory_) return Problem{.reason = Reason::kMemoryNotRead};
  ItsSource source(target_.process, target_.hotspot, target_.tasks);
  [[maybe_unused]] const Nanos asked_at = steady_now();
  for (int tries = 1;; ++tries) {
    if constexpr (requires { source.request_now(); }) {
      source.request_now();
    } else {
      source.request();
    }
    std::optional<TaskHandle::End> end;
    while (!(end = source.task().wait_for(kMemoryPollPeriod))) {
      if (const auto problem = interruption()) return *problem;
      if (steady_now() > deadline) return Problem{.reason = Reason::kBlocked};
    }
    auto reading = source.read();
    if (end != TaskHandle::End::kFinished || (reading && !*reading))
      return interruption().value_or(Problem{.reason = Reason::kNotRead});
    if constexpr (std::is_same_v<Reading, HeapTrace>) {
      // One that was under way may lack what the heap had gained by the time of the request.
      if (reading && tries < kMostTries && (*reading)->began < asked_at) continue;
    }
    if (reading || tries == kMostTries || !is_worth_another_try(reading.problem().reason)) return reading;
    if (const auto problem = wait_until(steady_now() + 5 * kMemoryPollPeriod)) return *problem;
  }
}

TakenMemory TargetMemoryReader::take() const {
  const Nanos deadline = steady_now() + kPatience;
  return {.resident = run<NativeMemory, NativeMemorySource>(deadline),
          .trace = run<HeapTrace, HeapTraceSource>(deadline)};
}

}  // namespace jvmpulse
