#include "sources/linux/proc/process_source.h"

#include <unistd.h>

#include <algorithm>
#include <limits>

namespace jvmpulse {

Result<ProcessReading> ProcessSource::read() {
  // The clock goes by pid alone. Reading stat after it proves that the pid was still this process's.
  const auto clock = clock_->take_or_read(*process_);
  const auto at = clock ? clock->at : process_->host->now();
  const bool may_split = split_check_.due(at) || !has_many_threads_;
  const bool whole =
      !clock || (may_split && (at >= whole_stat_due_ || clock->cpu - cpu_at_split_ >= kMostCpuBetweenSplits));
  const auto stat = process_->read_stat(files_, whole ? "stat" : first_thread_stat_);
  if (!stat) return stat.problem();
  has_many_threads_ = stat->threads >= kThreadsWalkedPerSecond;
  if (whole) {
    split_.learn(stat->user, stat->system);
    if (clock) cpu_at_split_ = clock->cpu;
    whole_stat_due_ =
        at + std::min(std::chrono::seconds(stat->threads / kThreadsWalkedPerSecond), kLongestBetweenSplits);
  }
  const auto cpu = clock ? clock->cpu : stat->user + stat->system;
  const CpuSplit::Modes modes = split_.divide(whole ? stat->user + stat->system : cpu);
  const std::int64_t page_size = ::sysconf(_SC_PAGESIZE);
  const std::int64_t most_pages = std::numeric_limits<std::int64_t>::max() / page_size;
  ProcessReading reading{
      .at = at,
      .user = modes.user,
      .system = modes.system,
      .cpu = cpu,
      .resident_bytes = std::clamp<std::int64_t>(stat->resident_pages, 0, most_pages) * page_size,
      .threads = stat->threads,
      .virtual_bytes = stat->virtual_bytes};
  reading.beats = probe_.take_beats(reading, *stat);
  return reading;
}

bool ProcessSource::probe() {
  const auto stat = process_->read_stat(files_, first_thread_stat_);
  return !stat || probe_.has_changed(*stat);
}

}  // namespace jvmpulse
