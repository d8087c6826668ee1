#include "collectors/sources/proc/process.h"

#include <array>
#include <ctime>

#include "collectors/sources/text.h"

namespace jvmpulse {
namespace {

// The kernel allows 6 MB of arguments at most.
constexpr std::size_t kMaxCommandLine = std::size_t{8} << 20;

std::optional<unsigned> effective_id(std::string_view status, std::string_view key) {
  std::string_view ids = find_keyed_line(status, key).value_or("");
  next_word(ids);
  return parse_integer<unsigned>(next_word(ids));
}

std::optional<int> innermost_pid(std::string_view status) {
  const std::string_view pids = find_keyed_line(status, "NSpid:").value_or("");
  return parse_integer<int>(pids.substr(pids.find_last_of(" \t") + 1));
}

}  // namespace

Result<TaskStat> read_task_stat(const Directory& directory, const std::string& name) {
  const auto file = directory.open_kernel_file(name);
  if (!file) return file.problem();
  std::array<char, 2048> buffer;
  const auto text = file->read_at(0, buffer);
  if (!text) return text.problem();
  if (auto stat = parse_task_stat(*text)) return std::move(*stat);
  return Problem{Reason::kMalformed, file->path() + ": not the fields of a stat file"};
}

std::vector<std::string> read_arguments(const Directory& process_directory) {
  std::vector<std::string> arguments;
  const auto text = process_directory.read_kernel_file("cmdline", kMaxCommandLine);
  if (!text) return arguments;
  for (std::string_view rest = *text; !rest.empty();) arguments.emplace_back(next_field(rest, '\0'));
  return arguments;
}

Result<Process> Process::open(std::shared_ptr<const Host> host, int pid) {
  auto directory = host->procfs.subdirectory(std::to_string(pid));
  if (!directory) return directory.problem();
  const auto stat = read_task_stat(*directory, "stat");
  if (!stat) return stat.problem();
  const std::string status = directory->read_kernel_file("status").optional().value_or("");
  const std::string membership = directory->read_kernel_file("cgroup").optional().value_or("");
  auto arguments = read_arguments(*directory);
  return Process{.host = std::move(host),
                 .directory = std::move(*directory),
                 .pid = pid,
                 .own_pid = innermost_pid(status).value_or(pid),
                 .uid = effective_id(status, "Uid:"),
                 .gid = effective_id(status, "Gid:"),
                 .started = stat->started,
                 .comm = stat->comm,
                 .container = parse_container_identity(membership),
                 .arguments = std::move(arguments)};
}

Result<TaskStat> Process::read_stat() const {
  auto stat = read_task_stat(directory, "stat");
  const bool gone = stat ? stat->started != started || stat->ended() : stat.failed_with(Reason::kNotFound);
  if (gone) return Problem{Reason::kProcessGone, "process " + std::to_string(pid) + " has ended"};
  return stat;
}

std::optional<std::chrono::nanoseconds> Process::read_cpu_clock() const {
  clockid_t clock{};
  timespec time{};
  if (!host->own_pid_namespace || ::clock_getcpuclockid(pid, &clock) != 0) return std::nullopt;
  if (::clock_gettime(clock, &time) != 0) return std::nullopt;
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace jvmpulse
