#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sources/jvm/gclog/gc_log_batch.h"

namespace jvmpulse {

/// What a JVM prints once, as it starts. A rotated file does not repeat it.
struct UnifiedHeader {
  GcLogInfo info;
  std::optional<std::int64_t> region_bytes;
  std::optional<bool> compressed_oops;
  std::int64_t card_bytes = 512;

  /// Takes in the message of a line without a GC id, and returns whether it is part of a header.
  bool read(std::string_view message);
};

}  // namespace jvmpulse
