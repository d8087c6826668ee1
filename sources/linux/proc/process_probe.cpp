#include "sources/linux/proc/process_probe.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {
namespace {

double cores_between(const CpuBeat& from, const CpuBeat& to) {
  return std::chrono::duration<double>(to.cpu - from.cpu) / (to.at - from.at);
}

bool departs_from(double usual, double cores) {
  constexpr double kLeastRise = 0.1;
  constexpr double kLeastUseThatCanFall = 0.02;
  return cores > 1.5 * usual + kLeastRise || (usual >= kLeastUseThatCanFall && cores < usual / 4);
}

// Both counters lag a little behind threads that are running.
bool counters_agree(std::chrono::nanoseconds of_process, std::chrono::nanoseconds of_cgroup) {
  return std::chrono::abs(of_cgroup - of_process) <= of_process / 50 + std::chrono::milliseconds(10);
}

}  // namespace

bool ProcessProbe::has_changed(const TaskStat& stat) {
  constexpr std::int64_t kShareOfMemoryThatMayGrow = 100;
  is_in_use_ = true;
  if (!start_ || !start_->cores) return true;
  const bool is_halted = stat.state == 'T' || stat.state == 't' || stat.state == 'D';
  const bool has_grown =
      stat.resident_pages - start_->resident_pages > start_->resident_pages / kShareOfMemoryThatMayGrow;
  if (is_halted || has_grown || stat.threads != start_->threads) return true;

  const CpuBeat before = beats_.empty() ? start_->reading : beats_.back();
  const Time now = process_->host->now();
  if (now - before.at < kShortestBeat) return false;
  const auto cpu = read_cpu();
  if (!cpu) return true;
  beats_.push_back({.at = now, .cpu = std::max(*cpu, before.cpu)});
  return departs_from(*start_->cores, cores_between(before, beats_.back()));
}

std::optional<ProcessProbe::Time> ProcessProbe::read_cpu() {
  if (trusts_cgroup_) {
    const auto of_cgroup = cgroup_->read();
    return of_cgroup ? std::optional(start_->reading.cpu + (*of_cgroup - *start_->of_cgroup)) : std::nullopt;
  }
  if (const auto clock = clock_->peek(*process_)) return clock->cpu;
  const auto stat = process_->read_stat();
  return stat ? std::optional(stat->user + stat->system) : std::nullopt;
}

std::vector<CpuBeat> ProcessProbe::take_beats(const ProcessReading& reading, const TaskStat& stat) {
  std::vector<CpuBeat> beats = std::exchange(beats_, {});
  Start next{.reading = {reading.at, reading.cpu},
             .threads = stat.threads,
             .resident_pages = stat.resident_pages,
             .of_cgroup = read_cgroup(reading)};
  if (start_ && reading.at > start_->reading.at) next.cores = cores_between(start_->reading, next.reading);

  const bool can_compare = start_ && start_->of_cgroup && next.of_cgroup;
  const bool is_alone =
      can_compare && counters_agree(reading.cpu - start_->reading.cpu, *next.of_cgroup - *start_->of_cgroup);
  if (std::exchange(trusts_cgroup_, is_alone) && !is_alone) beats.clear();  // they hold another's work
  if (cgroup_ && !is_alone && (can_compare || !next.of_cgroup)) {
    cgroup_.reset();
    next.of_cgroup.reset();
    cgroup_due_ = reading.at + kDistrustOfCgroup;
  }
  start_ = next;

  if (!beats.empty() && reading.at - beats.back().at < kShortestBeat) beats.pop_back();
  for (CpuBeat& beat : beats) beat.cpu = std::min(beat.cpu, reading.cpu);
  return beats;
}

std::optional<ProcessProbe::Time> ProcessProbe::read_cgroup(const ProcessReading& reading) {
  if (!cgroup_ && is_in_use_ && reading.threads >= kManyThreads && reading.at >= cgroup_due_)
    cgroup_.emplace(*process_);
  return cgroup_ ? cgroup_->read() : std::nullopt;
}

}  // namespace jvmpulse
