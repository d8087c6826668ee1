#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "base/backoff.h"
#include "sources/jvm/output/output_file.h"

namespace jvmpulse {

// Looks for OutOfMemoryErrors in the files in which a JVM's standard output and error end up: those that
// they are redirected to, or its container's log. A pipe is never opened.
class OutputSource {
 public:
  explicit OutputSource(std::shared_ptr<const Process> process) : process_(std::move(process)) {}

  Result<OutputReading> read();

 private:
  void find_files(OutputReading& reading);

  std::shared_ptr<const Process> process_;
  std::vector<OutputFile> files_;
  std::vector<int> lacking_{1, 2};  // the descriptors whose file is yet to be found
  Problem problem_;
  Backoff search_;
  std::chrono::nanoseconds next_look_for_rotation_{};
};

}  // namespace jvmpulse
