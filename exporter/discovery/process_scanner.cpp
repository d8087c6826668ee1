#include "exporter/discovery/process_scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "base/text.h"

namespace jvmpulse {
namespace {

// For a process's clock and for its stat, the kernel walks every thread.
constexpr int kThreadsSoonWalked = 32;

// Empty for a thread, and for a pid that is free.
std::optional<std::chrono::nanoseconds> cpu_time_of_pid(int pid) {
  clockid_t clock{};
  timespec time{};
  if (::clock_getcpuclockid(pid, &clock) != 0 || ::clock_gettime(clock, &time) != 0) return std::nullopt;
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

// lxcfs makes the newest pid up, and gVisor gives 0.
ProcessScanner::ProcessScanner(std::shared_ptr<const Host> host) : host_(std::move(host)), files_(host_) {
  const auto load = host_->procfs.open_kernel_file("loadavg");
  knows_newest_pid_ = load && load->is_generated() && read_newest_pid() > 0;
}

Result<std::vector<ProcessScanner::Sighting>> ProcessScanner::scan(const std::set<int>& settled) {
  const Time before = std::exchange(now_, host_->now());
  if (auto problem = find_newcomers(settled)) return std::move(*problem);
  std::vector<Sighting> sightings;
  auto turns = std::ssize(seen_) * std::clamp<Time>(now_ - before, {}, kLongestRound) / kLongestRound + 1;
  auto entry = seen_.lower_bound(next_turn_);
  for (std::size_t left = seen_.size(); left > 0; --left, ++entry) {
    if (entry == seen_.end()) entry = seen_.begin();
    auto& [pid, seen] = *entry;
    if (now_ >= seen.young_until && !seen.wanted_again) {
      if (turns == 0) continue;
      --turns;
      next_turn_ = pid + 1;
    }
    visit(pid, seen, sightings);
  }
  has_young_ = false;
  std::erase_if(seen_, [&](const auto& one) {
    const auto& [pid, seen] = one;
    if (seen.stat.kernel_thread) kernel_threads_.insert(pid);
    const bool is_over = seen.has_ended || seen.stat.kernel_thread;
    has_young_ = has_young_ || (!is_over && now_ < seen.young_until);
    return is_over;
  });
  return sightings;
}

bool ProcessScanner::may_have_news() {
  return has_young_ || !newest_pid_ || !listed_at_ || read_newest_pid() != newest_pid_;
}

bool ProcessScanner::sight_again(int pid) {
  const auto seen = seen_.find(pid);
  if (seen == seen_.end() || now_ >= seen->second.young_until) return false;
  return seen->second.wanted_again = true;
}

void ProcessScanner::note_refused(int pid) {
  if (const auto seen = seen_.find(pid); seen != seen_.end()) seen->second.was_refused = true;
}

// To list the processes, the kernel walks every thread. So while it has given out few pids, only those are
// tried.
std::optional<Problem> ProcessScanner::find_newcomers(const std::set<int>& settled) {
  const auto before = std::exchange(newest_pid_, read_newest_pid());
  const int given_out = before && newest_pid_ ? *newest_pid_ - *before : -1;
  const Time longest_wait = knows_newest_pid_ ? Time(kLongestBetweenListings) : kLongestRound;
  const bool is_too_many = given_out < 0 || given_out > kMostPidsTried;
  // A pid is given out a moment before its process shows, so each is tried twice.
  const int tried_once = std::exchange(given_out_before_, std::clamp(given_out, 0, kMostPidsTried));
  if (!listed_at_ || now_ - *listed_at_ >= longest_wait || settled != settled_ || is_too_many)
    return update_listing(settled);
  for (int back = 0; back < given_out + tried_once; ++back) {
    const int pid = *newest_pid_ - back;
    const bool is_known = settled.contains(pid) || (back >= given_out && seen_.contains(pid));
    if (is_known || !cpu_time_of_pid(pid)) continue;
    kernel_threads_.erase(pid);
    seen_[pid] = {.young_until = now_ + kYoungFor};
  }
  return std::nullopt;
}

std::optional<int> ProcessScanner::read_newest_pid() {
  if (!host_->own_pid_namespace) return std::nullopt;
  const std::string load = files_.read(host_->procfs, "loadavg").optional().value_or("");
  std::string_view last_field = std::string_view(load).substr(load.rfind(' ') + 1);
  return parse_integer<int>(next_word(last_field));
}

std::optional<Problem> ProcessScanner::update_listing(const std::set<int>& settled) {
  const auto pids = host_->procfs.list_numbers();
  listed_at_ = pids ? std::optional(now_) : std::nullopt;
  if (!pids) return pids.problem();
  settled_ = settled;
  const auto is_gone = [&](int pid) { return !std::ranges::binary_search(*pids, pid); };
  std::erase_if(seen_,
                [&](const auto& entry) { return settled.contains(entry.first) || is_gone(entry.first); });
  std::erase_if(kernel_threads_, is_gone);
  for (const int pid : *pids) {
    if (!settled.contains(pid) && !kernel_threads_.contains(pid))
      seen_.try_emplace(pid, Seen{.young_until = now_ + kYoungFor});
  }
  return std::nullopt;
}

Result<TaskStat> ProcessScanner::read_stat(int pid, const Seen& seen) const {
  if (host_->confinement.logs_refusals())
    return read_task_status(host_->procfs, fmt::format("{}/status", pid));
  const bool takes_first_thread = host_->own_pid_namespace && seen.stat.threads > kThreadsSoonWalked;
  return read_task_stat(host_->procfs, takes_first_thread ? fmt::format("{0}/task/{0}/stat", pid)
                                                          : fmt::format("{}/stat", pid));
}

void ProcessScanner::visit(int pid, Seen& seen, std::vector<Sighting>& sightings) const {
  // A process that has not run has not become anything else.
  const auto cpu =
      knows_newest_pid_ && seen.stat.threads <= kThreadsSoonWalked ? cpu_time_of_pid(pid) : std::nullopt;
  if (cpu && cpu == seen.cpu && !seen.wanted_again) return;
  auto stat = read_stat(pid, seen);
  if (!stat || stat->ended()) {
    seen.young_until = {};
    // Under hidepid, one that has no stat to show may yet change to our user.
    seen.has_ended = stat.failed_with(Reason::kNotFound) && !(knows_newest_pid_ && cpu_time_of_pid(pid));
    return;
  }
  const bool first = !seen.reported_at;
  const bool transformed = first || stat->started != seen.stat.started || stat->comm != seen.stat.comm;
  if (transformed) {
    seen.young_until = now_ + kYoungFor;
    seen.was_refused = false;
  }
  // A launcher that loads a JVM gains threads. So do many other programs, all the time.
  const bool may_look_again =
      now_ < seen.young_until || now_ - seen.reported_at.value_or(now_) >= kLongestRound;
  const bool grew = stat->threads > seen.stat.threads;
  seen.stat.threads = std::min(seen.stat.threads, stat->threads);
  seen.cpu = grew && !may_look_again ? std::nullopt : cpu;
  if (!std::exchange(seen.wanted_again, false) && !transformed && !(grew && may_look_again)) return;
  seen.stat = *stat;
  seen.reported_at = now_;
  if (!stat->kernel_thread) sightings.push_back({pid, std::move(*stat), seen.was_refused});
}

}  // namespace jvmpulse
