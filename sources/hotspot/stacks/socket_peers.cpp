#include "sources/hotspot/stacks/socket_peers.h"

#include <fmt/core.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "base/text.h"
#include "sources/linux/sockets/tcp_table.h"

namespace jvmpulse::hotspot {
namespace {

constexpr auto kCallsOnADescriptor =
    std::to_array<int>({SYS_read, SYS_readv, SYS_recvfrom, SYS_recvmsg, SYS_write, SYS_writev, SYS_sendto,
                        SYS_sendmsg, SYS_sendfile, SYS_connect});
// A poll() that a stop has interrupted goes on as restart_syscall, with the same arguments.
constexpr auto kCallsOnAList = std::to_array<int>({
#ifdef SYS_poll
    SYS_poll,
#endif
    SYS_ppoll, SYS_restart_syscall});

std::uint64_t take_call_argument(std::string_view& line) {
  const std::string_view word = next_word(line);
  std::uint64_t value = 0;
  if (word.starts_with("0x")) std::from_chars(word.data() + 2, word.data() + word.size(), value, 16);
  return value;
}

bool is_in_socket_code(const ThreadStack& thread) {
  if (thread.tid == 0 || !thread.stack || thread.stack->empty()) return false;
  const JavaMethod& top = *thread.stack->front().method;
  return top.is_native &&
         (top.class_name.starts_with("sun.nio.ch.") || top.class_name.starts_with("java.net.")) &&
         !top.class_name.starts_with("sun.nio.ch.EPoll");
}

std::optional<std::uint64_t> awaited_socket(const Process& process, const Memory& memory, int tid) {
  const auto call = process.directory.read_kernel_file(fmt::format("task/{}/syscall", tid), 512);
  const auto descriptor = call ? awaited_descriptor(*call, memory) : std::nullopt;
  if (!descriptor) return std::nullopt;
  const auto link = process.directory.read_link(fmt::format("fd/{}", *descriptor));
  constexpr std::string_view kPrefix = "socket:[";
  if (!link || !link->starts_with(kPrefix)) return std::nullopt;
  return parse_integer<std::uint64_t>(
      std::string_view(*link).substr(kPrefix.size(), link->size() - kPrefix.size() - 1));
}

}  // namespace

std::optional<int> awaited_descriptor(std::string_view syscall, const Memory& memory) {
  const int number = parse_integer<int>(next_word(syscall)).value_or(-1);
  const std::uint64_t first = take_call_argument(syscall);
  const std::uint64_t second = take_call_argument(syscall);
  if (std::ranges::count(kCallsOnADescriptor, number) != 0) return static_cast<int>(first);
  std::array<char, sizeof(int)> descriptor{};
  if (std::ranges::count(kCallsOnAList, number) == 0 || second != 1 || !memory.read_own(first, descriptor)) {
    return std::nullopt;
  }
  return std::bit_cast<int>(descriptor);
}

bool SocketPeers::step(const Process& process, const Memory& memory, ThreadDump& dump,
                       const StepBudget& budget) {
  std::vector<ThreadStack*> threads;
  for (ThreadStack& thread : dump.threads) threads.push_back(&thread);
  if (VirtualThreads* all = dump.known_virtual_threads()) {
    for (ThreadStack& thread : all->sample) threads.push_back(&thread);
  }
  while (next_ < threads.size()) {
    const std::size_t index = next_++;
    if (!is_in_socket_code(*threads[index])) continue;
    if (const auto inode = awaited_socket(process, memory, threads[index]->tid))
      waiters_.emplace(*inode, index);
    if (budget.is_spent()) return false;
  }
  // Java mostly has IPv6 sockets.
  for (const char* table : {"net/tcp6", "net/tcp"}) {
    if (waiters_.empty()) break;
    visit_tcp_table(process.directory, table, [&](const TcpSocket& socket) {
      const auto [first, end] = waiters_.equal_range(socket.inode);
      for (auto waiter = first; waiter != end && socket.state != TcpSocket::kListening; ++waiter) {
        threads[waiter->second]->peer = readable_address(socket.remote);
      }
      waiters_.erase(first, end);
      return !waiters_.empty() && !budget.stop.stop_requested();
    });
  }
  return true;
}

}  // namespace jvmpulse::hotspot
