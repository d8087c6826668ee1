#pragma once

#include "sources/hotspot/memory/memory.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse::hotspot {

// 0 where there is no Yama.
int read_yama_scope(const Host& host);

// Why the kernel refused, given what explain_refusal() made of it and the sysctl kernel.yama.ptrace_scope.
Problem explain_trace_refusal(Problem problem, int yama_scope);

// The memory of a running HotSpot JVM. The kernel copies it while the JVM runs on: nothing is traced.
class JvmMemory : public Memory {
 public:
  // A refusal names its cause: another uid or gid, Yama, or a missing capability.
  static Result<JvmMemory> open(const Process& process);

  std::size_t read(std::span<const Extent> extents, std::span<char> into) const override;
  bool read_own(Address address, std::span<char> into) const override;
  bool is_still_the_jvm() const override;
  const File* library_file() const override { return library_file_ ? &*library_file_ : nullptr; }

  // Where libjvm.so begins.
  Address library() const { return library_; }

 private:
  JvmMemory(File file, int pid, Address library, Result<File> library_file)
      : file_(std::move(file)), pid_(pid), library_(library), library_file_(std::move(library_file)) {}

  std::optional<std::size_t> read_batch(std::span<const Extent> extents, std::span<char> into) const;

  File file_;  // /proc/PID/mem, open for reading only
  int pid_;    // 0 where our system calls do not know the process by its number in procfs
  Address library_;
  Result<File> library_file_;
};

}  // namespace jvmpulse::hotspot
