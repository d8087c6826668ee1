#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"

namespace jvmpulse {

// An hsperfdata file as its JVM left it.
struct LastCounters {
  // Whether lack of room forced a full collection in its last two seconds, or under ZGC a cycle. One precedes
  // each OutOfMemoryError of the heap.
  bool was_forced_to_collect() const;
  // Whether that left the heap, or its old generation, nearly full.
  bool heap_was_full() const;
  // Whether its classes had taken all the room that they may have. `max_metaspace` is in bytes.
  bool metaspace_was_full(std::optional<double> max_metaspace) const;
  bool had_full_collection_within(Seconds span) const;

  JvmStats stats;
  std::optional<Seconds> started_at;  // since the Unix epoch
  Seconds last_sign_of_life{};        // an uptime; it may have lived on
  std::optional<Seconds> last_collection;
  std::optional<Seconds> last_full_collection;
  bool counts_full_collections = false;  // ZGC has none
  bool in_collection = false;
  std::string last_cause;  // printable
};

Result<LastCounters> parse_last_counters(std::string_view bytes);

}  // namespace jvmpulse
