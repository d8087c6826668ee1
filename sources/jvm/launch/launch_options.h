#pragma once

#include <memory>
#include <optional>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// What a JVM's options say, as numbers. Their text may hold passwords, and goes no further. Sizes are in
// bytes.
struct LaunchOptions {
  std::optional<double> max_heap;
  std::optional<double> max_metaspace;
};

// Reads them once: they never change.
class LaunchOptionsSource {
 public:
  explicit LaunchOptionsSource(std::shared_ptr<const Process> process) : process_(std::move(process)) {}

  Result<LaunchOptions> read();

 private:
  std::shared_ptr<const Process> process_;
  std::optional<LaunchOptions> options_;
};

}  // namespace jvmpulse
