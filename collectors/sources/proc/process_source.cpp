#include "collectors/sources/proc/process_source.h"

#include <unistd.h>

#include <algorithm>
#include <limits>

namespace jvmpulse {

Result<ProcessReading> ProcessSource::read() {
  // The clock goes by pid alone. Reading stat after it proves that the pid was still this process's.
  const auto clock = clock_->take_or_read(*process_);
  const auto at = clock ? clock->at : process_->host->now();
  const auto stat = process_->read_stat(files_);
  if (!stat) return stat.problem();
  const std::int64_t page_size = ::sysconf(_SC_PAGESIZE);
  const std::int64_t most_pages = std::numeric_limits<std::int64_t>::max() / page_size;
  return ProcessReading{
      .at = at,
      .user = stat->user,
      .system = stat->system,
      .cpu = clock ? clock->cpu : stat->user + stat->system,
      .resident_bytes = std::clamp<std::int64_t>(stat->resident_pages, 0, most_pages) * page_size,
      .threads = stat->threads};
}

}  // namespace jvmpulse
