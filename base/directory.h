#pragma once

#include <string>
#include <vector>

#include "base/file.h"

namespace jvmpulse {

// A held directory, through which files are opened. A held /proc/PID keeps naming the same process even
// after its pid is reused.
class Directory {
 public:
  static Result<Directory> open(const std::string& path);

  Result<Directory> subdirectory(const std::string& name) const;
  // A subdirectory that acts as "/" for all that is opened through it: absolute paths, links and ".."
  // stay inside it. Open deeper paths from the root itself, not from one of its subdirectories.
  Result<Directory> as_root(const std::string& name) const;

  // Opens a regular file. Anything else is refused unopened: merely opening a FIFO would wake its writer.
  Result<File> open_file(const std::string& name) const;
  Result<std::string> read_file(const std::string& name, std::size_t limit = File::kDefaultLimit) const;
  // The same for a file of procfs or sysfs, which holds no pipes or devices, at half the system calls.
  Result<File> open_kernel_file(const std::string& name) const;
  Result<std::string> read_kernel_file(const std::string& name,
                                       std::size_t limit = File::kDefaultLimit) const;

  // Follows links.
  Result<struct stat> status(const std::string& name) const;
  Result<std::string> read_link(const std::string& name) const;
  // The entries of a subdirectory, without "." and "..", in no particular order.
  Result<std::vector<std::string>> list(const std::string& name = ".") const;
  // Those of them that are numbers, as pids and tids are, in ascending order.
  Result<std::vector<int>> list_numbers(const std::string& name = ".") const;

  // From now on the entries that `filter` picks are refused without asking the kernel, in subdirectories too.
  using Filter = bool (*)(std::string_view name);
  void withhold(Filter filter) { withheld_ = filter; }
  bool withholds(std::string_view name) const { return withheld_ != nullptr && withheld_(name); }

  bool is_on_procfs() const;
  // For messages.
  std::string path_of(std::string_view name) const;

 private:
  Directory(Descriptor descriptor, std::string path, bool confined)
      : descriptor_(std::move(descriptor)), path_(std::move(path)), confined_(confined) {}

  Result<Descriptor> open_entry(const std::string& name, int flags) const;
  Result<Directory> open_directory(const std::string& name, bool confined) const;

  Descriptor descriptor_;
  std::string path_;
  bool confined_;
  Filter withheld_ = nullptr;
};

}  // namespace jvmpulse
