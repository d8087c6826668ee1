#include "exporter/heap_trimmer.h"

#include <malloc.h>
#include <sys/resource.h>

#include <utility>

namespace jvmpulse {

void HeapTrimmer::trim_if_due(Nanos now) {
  using namespace std::chrono_literals;
  constexpr long kPageFaultsOfAPeak = 256;
  if (now - looked_at_ < 20s) return;
  looked_at_ = now;
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  if (usage.ru_minflt - std::exchange(page_faults_, usage.ru_minflt) >= kPageFaultsOfAPeak) peak_at_ = now;
  if (now - peak_at_ > 45s && now - trimmed_at_ < 5min) return;
  ::malloc_trim(0);
  trimmed_at_ = now;
}

}  // namespace jvmpulse
