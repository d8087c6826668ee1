#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sources/jvm/crash/exit_evidence.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {

// The places where a HotSpot JVM writes as it fails. They are opened while it lives, since its root and its
// working directory go with it.
class FailureFiles {
 public:
  FailureFiles(const Process& process, const std::vector<std::string>& options);

  // Takes only files written after `since`: in a container, each life has the same pid and so the same names.
  void add_evidence(FileTime since, ExitEvidence& evidence) const;

 private:
  struct Place {
    std::shared_ptr<const Directory> folder;
    std::string name;
    std::string path;
  };

  static bool was_written(const Place& place, FileTime since);

  std::vector<Place> crash_reports_;
  std::optional<Place> heap_dump_;
};

}  // namespace jvmpulse
