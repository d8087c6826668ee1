#include "collectors/exits/last_samples.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

void LastSamples::note(const Facts& facts) {
  constexpr Nanos kKeptFor = std::chrono::seconds(10);
  // What a log held before we came is old news.
  const bool is_news = std::exchange(log_caught_up_, facts.gc_log && facts.gc_log->caught_up);
  Sample sample{.at = facts.now,
                .logged_out_of_memory = is_news && facts.gc_log && !facts.gc_log->out_of_memory.empty()};
  if (facts.resources) {
    const auto container = facts.resources->cgroup.optional().value_or(std::nullopt);
    if (container && container->limit > 0)
      sample.container_memory_share = container->unreclaimable / *container->limit;
    sample.threads = facts.resources->threads;
  }
  if (facts.jvm_stats) {
    sample.java_threads = facts.jvm_stats->threads;
    sample.peak_java_threads = facts.jvm_stats->peak_threads;
  }
  samples_.push_back(sample);
  while (samples_.size() > 2 && facts.now - samples_.front().at > kKeptFor) samples_.pop_front();
}

bool LastSamples::logged_out_of_memory() const {
  return std::any_of(samples_.begin(), samples_.end(),
                     [](const Sample& sample) { return sample.logged_out_of_memory; });
}

std::optional<double> LastSamples::container_memory_share() const {
  std::optional<double> highest;
  for (const Sample& sample : samples_) highest = std::max(highest, sample.container_memory_share);
  return highest;
}

bool LastSamples::reached_thread_limit(const JvmStats* at_end) const {
  return std::any_of(samples_.begin(), samples_.end(), [&](const Sample& sample) {
    if (!sample.threads || !sample.threads->limit) return false;
    double begun = 0;
    if (at_end != nullptr && sample.java_threads) {
      const auto most =
          at_end->peak_threads > sample.peak_java_threads ? at_end->peak_threads : at_end->threads;
      begun = std::max(0.0, most.value_or(0) - *sample.java_threads);
    }
    // The JVM may have begun a few of its own too, which its counters leave out.
    const double limit = *sample.threads->limit;
    return sample.threads->used + begun >= limit - std::max(3.0, limit / 20);
  });
}

}  // namespace jvmpulse
