#include "sources/jvm/launch/vm_detection.h"

#include <algorithm>

#include "base/text.h"
#include "sources/linux/proc/mappings.h"

namespace jvmpulse {
namespace {

// A JVM's own threads are among its first: there are two or three for each CPU at most.
constexpr std::size_t kMostThreadNamesRead = 1024;

// Empty if the list cannot be read, or is empty, as it is once a process's first thread has ended.
std::optional<Vm> vm_by_libraries(const Directory& process_directory) {
  std::optional<Vm> vm;
  const auto problem = search_mappings(process_directory, [&](std::string_view line) {
    // OpenJ9 has a libjvm.so too.
    vm = contains(line, "/libj9")       ? Vm::kOpenJ9
         : contains(line, "/libjvm.so") ? Vm::kHotSpot
                                        : vm.value_or(Vm::kNone);
    return vm == Vm::kOpenJ9;
  });
  return problem ? std::nullopt : vm;
}

std::optional<Vm> vm_by_thread_names(const Directory& process_directory) {
  auto tids = process_directory.list_numbers("task").optional().value_or(std::vector<int>());
  tids.resize(std::min(tids.size(), kMostThreadNamesRead));
  for (const int tid : tids) {
    const auto thread = read_task_stat(process_directory, "task/" + std::to_string(tid) + "/stat");
    if (!thread) continue;
    if (thread->comm == "VM Thread") return Vm::kHotSpot;
    if (thread->comm == "Signal Reporter" || thread->comm.starts_with("JIT Compilation")) return Vm::kOpenJ9;
  }
  return std::nullopt;
}

}  // namespace

Vm detect_vm(const Directory& process_directory, const TaskStat& stat) {
  if (stat.threads < 2) return Vm::kNone;
  if (const auto vm = vm_by_libraries(process_directory)) return *vm;
  return vm_by_thread_names(process_directory).value_or(stat.comm == "java" ? Vm::kUnknown : Vm::kNone);
}

bool is_native_image(const Directory& process_directory) {
  constexpr std::size_t kFirstThreads = 6;
  auto tids = process_directory.list_numbers("task").optional().value_or(std::vector<int>());
  tids.resize(std::min(tids.size(), kFirstThreads));
  return std::any_of(tids.begin(), tids.end(), [&](int tid) {
    const auto thread = read_task_stat(process_directory, "task/" + std::to_string(tid) + "/stat");
    // Of a name that is too long for the kernel it keeps the end, where a JVM keeps the start.
    return thread && (thread->comm == "ference Handler" || thread->comm == "gnal Dispatcher");
  });
}

Problem lack_of_jvm(const Process& process) {
  return {.reason = process.is_native_image ? Reason::kNativeImage : Reason::kNotAJvm};
}

bool is_java_8(const Directory& process_directory) {
  bool is_old = false;
  search_mappings(process_directory, [&](std::string_view line) {
    const std::size_t end = line.find("/libjvm.so");
    if (end == std::string_view::npos) return false;
    // Later ones have lib/server/libjvm.so, with no folder for the architecture between.
    const std::string_view folder = line.substr(0, line.rfind('/', end - 1));
    const std::string_view parent = folder.substr(0, folder.rfind('/'));
    is_old = !folder.ends_with("/lib") && parent.ends_with("/lib");
    return true;
  });
  return is_old;
}

}  // namespace jvmpulse
