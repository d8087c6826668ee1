#pragma once

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "collectors/sources/gclog/gc_log_parser.h"

namespace jvmpulse {

// Parses `data` whole and in pieces, and aborts unless both give the same sane pauses.
template <typename Parser>
void fuzz_log_parser(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const auto parse = [&](std::size_t piece_size) {
    Parser parser;
    GcLogBatch batch;
    for (std::size_t at = 0; at < size; at += piece_size) parser.feed(text.substr(at, piece_size), batch);
    parser.finish(batch);
    return batch;
  };
  Parser::recognizes(text);
  const GcLogBatch whole = parse(size);
  const GcLogBatch pieces = parse(1 + size % 13);
  if (whole.pauses.size() != pieces.pauses.size()) std::abort();
  if (whole.scavenges.size() != pieces.scavenges.size()) std::abort();
  for (std::size_t i = 0; i < whole.pauses.size(); ++i) {
    const double seconds = whole.pauses[i].duration.count();
    if (!std::isfinite(seconds) || seconds < 0 || seconds != pieces.pauses[i].duration.count()) std::abort();
  }
}

}  // namespace jvmpulse
