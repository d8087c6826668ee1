#include "collectors/sources/proc/process.h"

#include <array>

#include "collectors/sources/io/text.h"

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

}  // namespace

Result<TaskStat> read_task_stat(const Directory& directory, const std::string& name) {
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

Result<TaskStat> Process::read_stat() const { return unless_ended(*this, read_task_stat(directory, "stat")); }

Result<TaskStat> Process::read_stat(PolledFiles& files, const std::string& name) const {
  const auto text = files.read(directory, name);
  return unless_ended(*this, text ? task_stat_in(*text, directory, name) : text.problem());
}

}  // namespace jvmpulse
