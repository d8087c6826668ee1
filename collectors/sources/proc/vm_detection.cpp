#include "collectors/sources/proc/vm_detection.h"

#include <array>

#include "collectors/sources/text.h"

namespace jvmpulse {
namespace {

// A JVM's own threads are among its first: there are two or three for each CPU at most.
constexpr std::size_t kMostThreadNamesRead = 1024;

// Empty if the list cannot be read. It is read in pieces, for a database's can run to hundreds of megabytes.
std::optional<Vm> vm_by_libraries(const Directory& process_directory) {
  const auto maps = process_directory.open_kernel_file("maps");
  if (!maps) return std::nullopt;
  constexpr std::size_t kOverlap = 16;  // more than either name
  std::array<char, 16384> buffer;
  std::string window;
  Vm vm = Vm::kNone;
  for (std::uint64_t offset = 0;;) {
    const auto piece = maps->read_at(offset, buffer);
    if (!piece || piece->empty()) return offset > 0 ? std::optional(vm) : std::nullopt;
    offset += piece->size();
    window.erase(0, window.size() - std::min(window.size(), kOverlap)).append(*piece);
    // OpenJ9 has a libjvm.so too, and loads its own libraries after it.
    if (contains(window, "/libj9")) return Vm::kOpenJ9;
    if (contains(window, "/libjvm.so")) vm = Vm::kHotSpot;
  }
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

}  // namespace jvmpulse
