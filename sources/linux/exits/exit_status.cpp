#include "sources/linux/exits/exit_status.h"

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdint>

#include "base/text.h"

namespace jvmpulse {
namespace {

// The first version of the kernel's pidfd_info, which older headers lack.
struct PidfdInfo {
  static constexpr std::uint64_t kExit = 8;

  std::uint64_t mask = kExit;
  std::uint64_t cgroup_id = 0;
  std::array<std::uint32_t, 11> ids{};
  std::int32_t exit_code = 0;
};
static_assert(sizeof(PidfdInfo) == 64);

Descriptor open_pidfd(const Process& process) {
  if (!process.host->own_pid_namespace) return Descriptor();
  Descriptor pidfd(static_cast<int>(::syscall(SYS_pidfd_open, process.pid, 0)));
  // This proves that the pid was still this process's.
  return process.read_stat() ? std::move(pidfd) : Descriptor();
}

std::optional<int> wait_status_from_pidfd(const Descriptor& pidfd) {
  PidfdInfo info;
  if (!pidfd || ::ioctl(pidfd.number(), _IOWR(0xFF, 11, PidfdInfo), &info) != 0) return std::nullopt;
  return (info.mask & PidfdInfo::kExit) != 0 ? std::optional(info.exit_code) : std::nullopt;
}

std::optional<int> wait_status_of_zombie(const Process& process) {
  constexpr int kStateField = 3;
  constexpr int kExitCodeField = 52;
  const Directory& first_thread =
      process.ended_first_thread ? *process.ended_first_thread : process.directory;
  const std::string text = first_thread.read_kernel_file("stat").optional().value_or("");
  const auto stat = parse_task_stat(text);
  if (!stat || !stat->ended() || stat->started != process.started) return std::nullopt;
  std::string_view fields = std::string_view(text).substr(text.rfind(')') + 1);
  for (int field = kStateField; field < kExitCodeField; ++field) next_word(fields);
  const auto status = parse_integer<int>(next_word(fields));
  // Older kernels show the first thread's own status, which is 0 if it ended before the others.
  return process.ended_first_thread && status == 0 ? std::nullopt : status;
}

}  // namespace

ExitStatusReader::ExitStatusReader(const Process& process)
    : pidfd_(open_pidfd(process)), may_inspect_(process.open_root()) {}

std::optional<ExitStatus> ExitStatusReader::status_of(const Process& ended) const {
  // The kernel shows 0 to those who may not inspect the process.
  auto status = may_inspect_ ? wait_status_of_zombie(ended) : std::nullopt;
  if (!status) status = wait_status_from_pidfd(pidfd_);
  if (!status) return std::nullopt;
  return WIFSIGNALED(*status) ? ExitStatus{.signal = WTERMSIG(*status)}
                              : ExitStatus{.code = WEXITSTATUS(*status)};
}

}  // namespace jvmpulse
