#include "sources/linux/proc/process.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <utility>

#include "base/text.h"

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

Result<TaskStat> task_stat_in(std::string_view text, const Directory& directory, const std::string& name) {
  if (auto stat = parse_task_stat(text)) return std::move(*stat);
  return Problem{Reason::kMalformed, directory.path_of(name) + ": not the fields of a stat file"};
}

Result<TaskStat> unless_ended(const Process& process, Result<TaskStat> stat) {
  const bool gone =
      stat ? stat->started != process.started || stat->ended() : stat.failed_with(Reason::kNotFound);
  if (gone) return Problem{Reason::kProcessGone, "process " + std::to_string(process.pid) + " has ended"};
  return stat;
}

// Without `stat`, CPU times must come from clocks and schedstat.
bool can_do_without_stat(const Host& host, const Directory& process_directory) {
  const auto text = process_directory.read_kernel_file("schedstat");
  return host.own_pid_namespace && text && parse_schedstat(*text).value_or(SchedStat{}).run.count() > 0;
}

// The kernel keeps three clocks for a process, told apart by the two lowest bits of their id.
enum class ClockKind { kSampledTotal = 0, kSampledUser = 1, kExactTotal = 2 };

std::chrono::nanoseconds read_cpu_clock(int pid, ClockKind kind) {
  clockid_t clock{};
  timespec time{};
  if (::clock_getcpuclockid(pid, &clock) == 0) ::clock_gettime((clock & ~3) | static_cast<int>(kind), &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// The exact time is divided by the samples, as the kernel does it for `stat`. The clocks go by pid alone, but
// the held directory answers only while the pid is still this process's.
Result<TaskStat> imitate_stat(const Process& process, const std::string& name) {
  const std::chrono::duration<double> user = read_cpu_clock(process.pid, ClockKind::kSampledUser);
  const auto sampled = read_cpu_clock(process.pid, ClockKind::kSampledTotal);
  const auto total = read_cpu_clock(process.pid, ClockKind::kExactTotal);
  auto stat = read_task_stat(process.directory, name);
  if (!stat) return stat;
  const double user_share = sampled.count() > 0 ? std::min(user / sampled, 1.0) : 1.0;
  stat->user = std::chrono::duration_cast<std::chrono::nanoseconds>(total * user_share);
  stat->system = total - stat->user;
  stat->started = process.started;
  return stat;
}

bool is_zombie(const TaskStat& stat) { return stat.state == 'Z' || stat.state == 'X'; }

bool is_in_a_pid_namespace(const Process& process) {
  const auto theirs = process.directory.read_link("ns/pid");
  const auto first =
      process.host->procfs.read_link(process.host->own_pid_namespace ? "self/ns/pid" : "1/ns/pid");
  return theirs && first ? *theirs != *first : !process.container.container_id.empty();
}

void move_to_living_thread(Process& process) {
  for (const int tid : process.directory.list_numbers("task").optional().value_or(std::vector<int>())) {
    auto directory = process.host->procfs.subdirectory(std::to_string(tid));
    // This also proves that the number still belongs to a thread of this process.
    const auto stat = read_task_stat(process.directory, "task/" + std::to_string(tid) + "/stat");
    if (!directory || !stat || stat->virtual_bytes == 0) continue;
    process.ended_first_thread = std::exchange(process.directory, std::move(*directory));
    process.living_thread = tid;
    return;
  }
}

// The first thread still stands for the process, but has no state or memory to show.
Result<TaskStat> stat_without_first_thread(const Process& process, const Directory& first_thread) {
  auto stat = unless_ended(process, read_task_stat(first_thread, "stat"));
  const auto living =
      stat ? read_task_stat(process.directory, "task/" + std::to_string(process.living_thread) + "/stat")
           : stat;
  if (!living) return stat;
  stat->state = living->state;
  stat->resident_pages = living->resident_pages;
  stat->virtual_bytes = living->virtual_bytes;
  return stat;
}

}  // namespace

Result<TaskStat> read_task_status(const Directory& directory, const std::string& name) {
  const auto text = directory.read_kernel_file(name);
  if (!text) return text.problem();
  if (auto stat = parse_task_status(*text, ::sysconf(_SC_PAGESIZE))) return std::move(*stat);
  return Problem{Reason::kMalformed, directory.path_of(name) + ": not the lines of a status file"};
}

Result<TaskStat> read_task_stat(const Directory& directory, const std::string& name) {
  if (directory.withholds(name))
    return read_task_status(directory, name.substr(0, name.rfind('/') + 1) + "status");
  const auto file = directory.open_kernel_file(name);
  if (!file) return file.problem();
  std::array<char, 2048> buffer;
  const auto text = file->read_at(0, buffer);
  return text ? task_stat_in(*text, directory, name) : text.problem();
}

std::vector<std::string> read_arguments(const Directory& process_directory) {
  std::vector<std::string> arguments;
  const auto text = process_directory.read_kernel_file("cmdline", kMaxCommandLine);
  if (!text) return arguments;
  for (std::string_view rest = *text; !rest.empty();) arguments.emplace_back(next_field(rest, '\0'));
  return arguments;
}

Result<Process> Process::open(std::shared_ptr<const Host> host, int pid, Look look) {
  auto directory = host->procfs.subdirectory(std::to_string(pid));
  if (!directory) return directory.problem();
  if (look == Look::kQuiet && can_do_without_stat(*host, *directory))
    directory->withhold(takes_right_to_trace);
  const auto stat = read_task_stat(*directory, "stat");
  if (!stat) return stat.problem();
  const std::string status = directory->read_kernel_file("status").optional().value_or("");
  const auto own_pid = innermost_pid(status);
  Process process{.host = std::move(host),
                  .directory = std::move(*directory),
                  .pid = pid,
                  .living_thread = pid,
                  .own_pid = own_pid.value_or(pid),
                  .uid = effective_id(status, "Uid:"),
                  .gid = effective_id(status, "Gid:"),
                  .started = stat->started,
                  .comm = stat->comm};
  if (is_zombie(*stat) && !process.is_closed_by_apparmor()) move_to_living_thread(process);
  process.container =
      parse_container_identity(process.directory.read_kernel_file("cgroup").optional().value_or(""));
  process.arguments = read_arguments(process.directory);
  process.knows_own_pid = own_pid || !is_in_a_pid_namespace(process);
  return process;
}

bool Process::has_lost_its_directory() const {
  if (is_closed_by_apparmor()) return false;
  const auto thread = read_task_stat(directory, "task/" + std::to_string(living_thread) + "/stat");
  if (thread && !is_zombie(*thread)) return false;
  Result<Process> anew = open(host, pid);
  return anew && anew->started == started && anew->living_thread != living_thread && anew->ended_first_thread;
}

Result<TaskStat> Process::read_stat() const {
  if (ended_first_thread) return stat_without_first_thread(*this, *ended_first_thread);
  return unless_ended(
      *this, is_closed_by_apparmor() ? imitate_stat(*this, "stat") : read_task_stat(directory, "stat"));
}

Result<TaskStat> Process::read_stat(PolledFiles& files, const std::string& name) const {
  if (ended_first_thread) return read_stat();
  if (is_closed_by_apparmor()) return unless_ended(*this, imitate_stat(*this, name));
  const auto text = files.read(directory, name);
  return unless_ended(*this, text ? task_stat_in(*text, directory, name) : text.problem());
}

}  // namespace jvmpulse
