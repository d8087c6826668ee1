#pragma once

#include <map>
#include <memory>
#include <string>

#include "sources/linux/proc/host.h"

namespace jvmpulse {

// A file kept open at the cost of one of the host's spare descriptors. The kernel's files answer anew on each
// read, and one read costs a third of an open, a read and a close.
class HeldFile {
 public:
  // Empty when no descriptor is spare.
  static std::unique_ptr<HeldFile> try_hold(File file, const Host& host);

  HeldFile(File file, std::shared_ptr<std::atomic<int>> spare)
      : file_(std::move(file)), spare_(std::move(spare)) {}
  HeldFile(const HeldFile&) = delete;
  HeldFile& operator=(const HeldFile&) = delete;
  ~HeldFile() { ++*spare_; }

  const File& file() const { return file_; }

 private:
  File file_;
  std::shared_ptr<std::atomic<int>> spare_;
};

// The small files of procfs and of cgroups that a source reads every tick.
class PolledFiles {
 public:
  explicit PolledFiles(std::shared_ptr<const Host> host) : host_(std::move(host)) {}

  // A directory is known by its address: forget() when another takes its place.
  Result<std::string> read(const Directory& directory, const std::string& name);
  void forget() { held_.clear(); }

 private:
  std::shared_ptr<const Host> host_;
  std::map<std::pair<const Directory*, std::string>, std::unique_ptr<HeldFile>> held_;
};

}  // namespace jvmpulse
