#include "exporter/discovery/process_scanner.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "base/text.h"

namespace jvmpulse {

Result<std::vector<ProcessScanner::Sighting>> ProcessScanner::scan(const std::set<int>& settled) {
  const Time before = std::exchange(now_, host_->now());
  if (auto problem = find_newcomers(settled)) return std::move(*problem);
  std::vector<Sighting> sightings;
  const auto is_program = [](const auto& entry) { return !entry.second.stat.kernel_thread; };
  const auto programs = std::count_if(seen_.begin(), seen_.end(), is_program);
  auto turns = programs * std::clamp<Time>(now_ - before, {}, kLongestRound) / kLongestRound + 1;
  auto entry = seen_.lower_bound(next_turn_);
  for (std::size_t left = seen_.size(); left > 0; --left, ++entry) {
    if (entry == seen_.end()) entry = seen_.begin();
    auto& [pid, seen] = *entry;
    if (seen.stat.kernel_thread) continue;
    if (now_ >= seen.young_until && !seen.wanted_again) {
      if (turns == 0) continue;
      --turns;
      next_turn_ = pid + 1;
    }
    visit(pid, seen, sightings);
  }
  return sightings;
}

bool ProcessScanner::may_have_news() {
  const auto is_young = [&](const auto& entry) {
    return now_ < entry.second.young_until && !entry.second.stat.kernel_thread;
  };
  return !newest_pid_ || !listed_at_ || read_newest_pid() != newest_pid_ ||
         std::ranges::any_of(seen_, is_young);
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
  // lxcfs and gVisor make that number up, hence the longest wait.
  const bool listing_is_due = !listed_at_ || now_ - *listed_at_ >= kLongestRound;
  if (listing_is_due || settled != settled_ || given_out < 0 || given_out > kMostPidsTried) {
    return update_listing(settled);
  }
  for (int back = 0; back < given_out; ++back) {
    const int pid = *newest_pid_ - back;
    clockid_t clock{};  // a process has one, a thread or a free pid has not
    if (::clock_getcpuclockid(pid, &clock) == 0 && !settled.contains(pid)) {
      seen_[pid] = {.young_until = now_ + kYoungFor};
    }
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
  std::erase_if(seen_, [&](const auto& entry) {
    return settled.contains(entry.first) || !std::binary_search(pids->begin(), pids->end(), entry.first);
  });
  for (const int pid : *pids) {
    if (!settled.contains(pid)) seen_.try_emplace(pid, Seen{.young_until = now_ + kYoungFor});
  }
  return std::nullopt;
}

void ProcessScanner::visit(int pid, Seen& seen, std::vector<Sighting>& sightings) const {
  auto stat = host_->confinement.logs_refusals()
                  ? read_task_status(host_->procfs, std::to_string(pid) + "/status")
                  : read_task_stat(host_->procfs, std::to_string(pid) + "/stat");
  if (!stat || stat->ended()) {
    seen.young_until = {};  // the next listing drops it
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
  if (!std::exchange(seen.wanted_again, false) && !transformed && !(grew && may_look_again)) return;
  seen.stat = *stat;
  seen.reported_at = now_;
  if (!stat->kernel_thread) sightings.push_back({pid, std::move(*stat), seen.was_refused});
}

}  // namespace jvmpulse
