#include "sources/linux/waits/wait_reader.h"

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <utility>

#include "base/text.h"

namespace jvmpulse {
namespace {

// A blocking read, write or connect, or the poll() with which Java gives one a timeout. A selector's epoll
// and an acceptor's wait are how a server idles, and do not count.
bool is_socket_wait(std::string_view kernel_function) {
  constexpr auto kFunctions = std::to_array<std::string_view>(
      {"wait_woken", "sk_wait_data", "sk_stream_wait", "tcp_recvmsg", "do_poll", "do_sys_poll",
       "poll_schedule_timeout", "__inet_stream_connect"});
  return std::ranges::any_of(kFunctions, [&](auto name) { return kernel_function.starts_with(name); });
}

ThreadWait::On what_it_waits_on(std::string_view kernel_function) {
  if (kernel_function.ends_with("pipe_write")) return ThreadWait::On::kFullPipe;
  return is_socket_wait(kernel_function) ? ThreadWait::On::kSocket : ThreadWait::On::kOther;
}

std::string task_file(int tid, const char* name) { return "task/" + std::to_string(tid) + '/' + name; }

}  // namespace

std::vector<BlockedThread> WaitReader::sample(int threads, bool is_server, Time now,
                                              std::vector<int> fallen_still) {
  const Rests before = std::exchange(blocked_, {});
  std::set<int> tids;
  bool any_stuck = false;
  for (const auto& [tid, rest] : before) {
    tids.insert(tid);
    any_stuck |= now - rest.since > std::chrono::milliseconds(1500);
  }
  const bool takes_turns = calm_turns_.due(now) || is_server;
  const std::size_t turns = any_stuck ? kSampledWhenBlocked : takes_turns ? kSampledWhenCalm : 0;
  for (std::size_t left = std::min(turns, static_cast<std::size_t>(threads)); left > 0; --left) {
    const auto tid = tids.size() < kMostFollowed ? next_in_turn(threads) : std::nullopt;
    if (tid) tids.insert(*tid);
  }
  // They are no fair sample of what a server's threads wait for.
  std::set<int> suspects;
  std::erase_if(fallen_still, [&](int tid) { return tids.contains(tid); });
  std::ranges::sample(fallen_still, std::inserter(suspects, suspects.end()), kSampledWhenCalm,
                      std::minstd_rand(static_cast<unsigned>(now.count())));
  tids.insert(suspects.begin(), suspects.end());

  std::vector<BlockedThread> blocked;
  for (const int tid : tids) {
    auto stat = read_stat(tid);
    if (!stat) continue;
    if (stat->state == 'D') {
      const Rest rest = blocked_[tid] = rest_of(tid, *stat, before, now);
      blocked.push_back({stat->comm, read_kernel_function(tid, *stat), now - rest.since});
    } else if (is_server && !suspects.contains(tid)) {
      (on_socket_ <<= 1)[0] = is_socket_wait(read_kernel_function(tid, *stat));
    }
  }
  return blocked;
}

ThreadScan WaitReader::scan_all(Time now) {
  const Rests before = std::exchange(scanned_, {});
  ThreadScan waits;
  for (const int tid : process_->directory.list_numbers("task").optional().value_or(std::vector<int>())) {
    if (waits.size() == kMostInAScan) break;
    auto stat = read_stat(tid);
    if (!stat) continue;
    const Rest rest = scanned_[tid] = rest_of(tid, *stat, before, now);
    const ThreadWait::On on = what_it_waits_on(read_kernel_function(tid, *stat));
    waits.push_back({std::move(stat->comm), on, now - rest.since});
  }
  return waits;
}

std::optional<int> WaitReader::next_in_turn(int threads) {
  if (turns_.empty() || static_cast<std::size_t>(threads) > listed_ + listed_ / 4) {
    turns_ = process_->directory.list_numbers("task").optional().value_or(std::vector<int>());
    listed_ = std::max(turns_.size(), static_cast<std::size_t>(threads));
    // A pool's threads have neighbouring numbers. Shuffled, each large pool soon has a turn.
    std::ranges::shuffle(turns_, std::minstd_rand(static_cast<unsigned>(listed_)));
  }
  if (turns_.empty()) return std::nullopt;
  const int tid = turns_.back();
  turns_.pop_back();
  return tid;
}

WaitReader::Rest WaitReader::rest_of(int tid, const TaskStat& stat, const Rests& before, Time now) const {
  const auto text = process_->directory.read_kernel_file(task_file(tid, "schedstat"));
  const auto exact = text ? parse_schedstat(*text) : std::nullopt;
  const Time ran = exact && exact->run > Time{} ? exact->run : stat.user + stat.system;
  const auto known = before.find(tid);
  return known != before.end() && known->second.ran == ran ? known->second : Rest{ran, now};
}

Result<TaskStat> WaitReader::read_stat(int tid) const {
  return read_task_stat(process_->directory, task_file(tid, "stat"));
}

// The kernel answers "0" for a thread that runs, and to another uid. Some always do, or have no such file.
std::string WaitReader::read_kernel_function(int tid, const TaskStat& stat) {
  const auto name = process_->directory.read_kernel_file(task_file(tid, "wchan"), 512);
  if (name && trim(*name) != "0") {
    kernel_named_one_ = true;
    return printable(trim(*name));
  }
  if (stat.state == 'S') ++unnamed_sleeps_;
  return "";
}

}  // namespace jvmpulse
