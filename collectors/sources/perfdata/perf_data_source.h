#pragma once

#include <memory>
#include <optional>
#include <string>

#include "collectors/sources/io/backoff.h"
#include "collectors/sources/perfdata/stats_layout.h"
#include "collectors/sources/proc/process.h"

namespace jvmpulse {

// The hsperfdata of one process. Once the file is found, a tick costs one read of its used part.
class PerfDataSource {
 public:
  explicit PerfDataSource(std::shared_ptr<const Process> process) : process_(std::move(process)) {}

  Result<JvmStats> read();

 private:
  Result<JvmStats> stats_in(std::string_view bytes);

  std::shared_ptr<const Process> process_;
  Backoff search_;
  Result<File> file_;
  std::size_t used_ = PerfHeader::kSize;
  PerfHeader indexed_;
  std::optional<StatsLayout> layout_;
  // Two JVMs that share /tmp and a pid number may come to map one file. The later one rewrites this time.
  PerfSlot creation_slot_;
  std::optional<std::int64_t> created_;
};

}  // namespace jvmpulse
