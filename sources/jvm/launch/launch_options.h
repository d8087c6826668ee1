#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// What a JVM's options say, as numbers and switches. Their text may hold passwords, and goes no further.
// Sizes are in bytes.
struct LaunchOptions {
  // Whether the last of -XX:+NAME and -XX:-NAME is the former; `otherwise` if there is neither.
  bool is_switched_on(std::string_view name, bool otherwise = false) const;

  std::optional<double> max_heap;
  std::optional<double> max_metaspace;
  std::optional<int> active_processors;         // -XX:ActiveProcessorCount
  std::optional<bool> generational_shenandoah;  // -XX:ShenandoahGCMode
  std::map<std::string, bool, std::less<>> switches;
};

LaunchOptions parse_launch_options(const std::vector<std::string>& options);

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
