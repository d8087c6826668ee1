#include "sources/hotspot/memory/jvm_memory.h"

#include <fmt/core.h>
#include <sys/uio.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <memory_resource>
#include <vector>

#include "base/text.h"
#include "sources/jvm/launch/vm_detection.h"
#include "sources/linux/proc/capabilities.h"
#include "sources/linux/proc/mappings.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse::hotspot {
namespace {

Problem explain_closed_memory(const Process& process, const Problem& problem) {
  if (problem.reason != Reason::kPermissionDenied) return problem;
  const int scope = read_yama_scope(*process.host);
  const bool is_above_yama = scope < 3 && OwnCapabilities(process.host->procfs).may_trace();
  return explain_trace_refusal(explain_refusal(process, problem), is_above_yama ? 0 : scope);
}

// Checks for races rely on the order of reads. On aarch64 a system call is no barrier, so this one is.
void order_reads() { std::atomic_thread_fence(std::memory_order_acquire); }

struct LoadedLibrary {
  Address start = 0;
  std::string path;
};

Result<LoadedLibrary> find_jvm_library(const Process& process) {
  LoadedLibrary library;
  const auto problem = search_mappings(process.directory, [&](std::string_view line) {
    if (!without_deleted_mark(line).ends_with("/libjvm.so")) return false;
    std::from_chars(line.data(), line.data() + line.size(), library.start, 16);
    library.path = line.substr(line.find('/'));
    return true;
  });
  if (problem) return explain_closed_memory(process, *problem);
  if (library.start == 0)
    return Problem{Reason::kUnknownVmLayout, process.directory.path_of("maps") + ": no libjvm.so"};
  return library;
}

}  // namespace

int read_yama_scope(const Host& host) {
  const auto text = host.procfs.read_kernel_file("sys/kernel/yama/ptrace_scope");
  return text ? parse_integer<int>(trim(*text)).value_or(0) : 0;
}

Problem explain_trace_refusal(Problem problem, int yama_scope) {
  const bool is_same_user = problem.reason == Reason::kPermissionDenied;
  if (yama_scope <= 0)
    return is_same_user ? Problem{Reason::kTraceRefused, problem.detail, problem.remedy} : std::move(problem);
  const char* remedy = "";
  if (!is_same_user) remedy = "Add the capabilities SYS_PTRACE and DAC_READ_SEARCH.";
  if (yama_scope >= 3)
    remedy = "No capability helps at this level. Lower kernel.yama.ptrace_scope, and reboot.";
  return {Reason::kYamaForbids, fmt::format("{}; kernel.yama.ptrace_scope is {}", problem.detail, yama_scope),
          remedy};
}

Result<JvmMemory> JvmMemory::open(const Process& process) {
  if (process.vm == Vm::kNone) return lack_of_jvm(process);
  if (process.vm == Vm::kOpenJ9) return Problem{Reason::kUnknownVmLayout, "OpenJ9 publishes no such tables"};
  auto file = process.directory.open_kernel_file("mem");
  if (!file) return explain_closed_memory(process, file.problem());
  const auto library = find_jvm_library(process);
  if (!library) return library.problem();
  const bool takes_batches = process.host->own_pid_namespace && process.directory.is_on_procfs();
  const auto root = process.open_root();
  return JvmMemory(std::move(*file), takes_batches ? process.living_thread : 0, library->start,
                   root ? root->open_file(library->path) : root.problem());
}

std::size_t JvmMemory::read(std::span<const Extent> extents, std::span<char> into) const {
  if (const auto whole = read_batch(extents, into)) return *whole;
  std::size_t whole = 0;
  for (const Extent& extent : extents) {
    if (!read_own(extent.address, into.first(extent.size))) break;
    into = into.subspan(extent.size);
    ++whole;
  }
  return whole;
}

// Empty where the call itself is not to be had, as under some seccomp profiles.
std::optional<std::size_t> JvmMemory::read_batch(std::span<const Extent> extents,
                                                 std::span<char> into) const {
  if (pid_ == 0) return std::nullopt;
  std::array<std::byte, 16 * sizeof(iovec)> room_for_few;
  std::pmr::monotonic_buffer_resource room(room_for_few.data(), room_for_few.size());
  std::pmr::vector<iovec> remote(&room);
  remote.reserve(extents.size());
  for (const Extent& extent : extents) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is another process's
    remote.push_back({reinterpret_cast<void*>(extent.address), extent.size});
  }
  const iovec local{into.data(), into.size()};
  const ssize_t copied = ::process_vm_readv(pid_, &local, 1, remote.data(), remote.size(), 0);
  order_reads();
  if (copied < 0) return errno == EFAULT ? std::optional<std::size_t>(0) : std::nullopt;
  std::size_t whole = 0;
  for (auto left = static_cast<std::size_t>(copied); whole < extents.size() && extents[whole].size <= left;) {
    left -= extents[whole++].size;
  }
  return whole;
}

bool JvmMemory::read_own(Address address, std::span<char> into) const {
  const auto filled = file_.read_at(address, into);
  order_reads();
  return filled && filled->size() == into.size();
}

bool JvmMemory::is_still_the_jvm() const {
  std::array<char, 1> byte{};
  return read_own(library_, byte);
}

}  // namespace jvmpulse::hotspot
