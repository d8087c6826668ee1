#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "sources/jvm/gclog/gc_log_reader.h"

namespace jvmpulse {

// Reads a finished log, fed in pieces of `piece_size` bytes.
inline GcLogBatch read_gc_log_text(std::string_view text, std::size_t piece_size = std::string_view::npos) {
  GcLogReader reader;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, piece_size);
    reader.feed(piece);
    text.remove_prefix(piece.size());
  }
  reader.finish();
  return reader.take();
}

// -1 for an absent time, so that it fails any comparison.
inline double in_ms(std::optional<Seconds> time) { return time ? time->count() * 1000 : -1; }

constexpr std::int64_t megabytes(std::int64_t count) { return count << 20; }

}  // namespace jvmpulse
