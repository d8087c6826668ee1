#include "sources/jvm/hsperfdata/perf_file.h"

#include <fmt/core.h>

#include "base/text.h"
#include "sources/jvm/launch/given_launch.h"
#include "sources/jvm/launch/jvm_options.h"
#include "sources/jvm/launch/vm_detection.h"
#include "sources/linux/proc/mappings.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {
namespace {

struct PerfMapping {
  std::string path;
  ino_t inode = 0;
  int pid = 0;
};

// A tool such as jstat also maps other JVMs' files, but under their numbers, and only for reading.
std::optional<PerfMapping> parse_own_mapping(std::string_view line, const Process& process) {
  if (!contains(line, "/hsperfdata_")) return std::nullopt;
  next_word(line);
  const bool is_written = next_word(line).starts_with("rw");
  for (int field = 2; field < 4; ++field) next_word(line);
  const auto inode = parse_integer<ino_t>(next_word(line));
  const std::string_view path = without_deleted_mark(trim(line));
  const auto pid = parse_integer<int>(path.substr(path.rfind('/') + 1));
  if (!inode || !pid || !(process.knows_own_pid ? pid == process.own_pid : is_written)) return std::nullopt;
  return PerfMapping{std::string(path), *inode, *pid};
}

Result<std::optional<PerfMapping>> find_own_mapping(const Process& process) {
  std::optional<PerfMapping> mapping;
  const auto problem = search_mappings(process.directory, [&](std::string_view line) {
    mapping = parse_own_mapping(line, process);
    return mapping.has_value();
  });
  if (problem) return *problem;
  return mapping;
}

std::optional<std::string> user_name_in(const Directory& root, unsigned uid) {
  const std::string passwd = root.read_file("/etc/passwd").optional().value_or("");
  for (std::string_view rest = passwd; !rest.empty();) {
    std::string_view fields = next_line(rest);
    const std::string_view name = next_field(fields, ':');
    next_field(fields, ':');
    if (parse_integer<unsigned>(next_field(fields, ':')) == uid) return std::string(name);
  }
  return std::nullopt;
}

// The JVM makes the file before it starts any thread but its main one.
bool is_still_starting(const Process& process) {
  const auto stat = process.read_stat();
  return stat && stat->threads <= 2;
}

Problem explain_missing_mapping(const Process& process, const Directory& root) {
  const auto options = read_given_launch(process).options;
  if (!is_switched_on(options, "UsePerfData", true)) return {Reason::kPerfDataOff, ""};
  if (is_switched_on(options, "PerfDisableSharedMem", false)) return {Reason::kPerfDataNotShared, ""};
  if (is_still_starting(process)) return {Reason::kJvmStarting, ""};

  const unsigned uid = process.uid.value_or(0);
  const auto user = user_name_in(root, uid);
  if (!user)
    return {Reason::kNoPasswdEntry, fmt::format("{} has no uid {}", root.path_of("/etc/passwd"), uid)};
  if (!process.knows_own_pid)
    return {Reason::kKernelTooOld, process.directory.path_of("status") + " has no NSpid"};
  const std::string path = fmt::format("/tmp/hsperfdata_{}/{}", *user, process.own_pid);
  if (root.status(path)) return {Reason::kPerfDataTaken, root.path_of(path) + " is not this JVM's"};
  return {Reason::kPerfDataNotCreated, root.path_of(path) + " was never made"};
}

Result<File> open_mapped_file(const Directory& root, const std::string& path, ino_t inode) {
  auto file = root.open_file(path);
  if (file.failed_with(Reason::kNotFound)) return Problem{Reason::kPerfDataDeleted, file.problem().detail};
  if (!file) return file;
  // The device is not compared: on an overlay, maps and stat report different ones.
  const auto status = file->status();
  if (!status) return status.problem();
  if (status->st_ino == inode) return file;
  return Problem{Reason::kPerfDataTaken, file->path() + " was replaced by another JVM's"};
}

Result<File> open_perf_file_in_root(const Process& process) {
  const auto root = process.open_root();
  if (!root) return root.problem();
  auto mapping = find_own_mapping(process);
  if (mapping && !*mapping) {
    const Problem cause = explain_missing_mapping(process, *root);
    // A starting JVM may have made the file while we looked for the cause.
    mapping = find_own_mapping(process);
    if (mapping && !*mapping) return cause;
  }
  if (!mapping) return mapping.problem();
  return open_mapped_file(*root, within_root(process, (*mapping)->path), (*mapping)->inode);
}

}  // namespace

std::optional<int> own_pid_in_perf_file_name(const Process& process) {
  const auto mapping = find_own_mapping(process).optional().value_or(std::nullopt);
  return mapping ? std::optional(mapping->pid) : std::nullopt;
}

Result<File> open_perf_file(const Process& process) {
  if (process.vm == Vm::kNone) return lack_of_jvm(process);
  if (process.vm == Vm::kOpenJ9) return Problem{Reason::kOpenJ9HasNoPerfData, ""};
  auto file = open_perf_file_in_root(process);
  if (!file) return explain_refusal(process, file.problem());
  return file;
}

}  // namespace jvmpulse
