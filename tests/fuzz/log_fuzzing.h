#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "sources/jvm/gclog/gc_log_reader.h"
#include "sources/jvm/gclog/known_words.h"

namespace jvmpulse {

inline GcLogBatch read_fuzzed_log(std::string_view text, std::size_t piece_size) {
  GcLogReader reader;
  for (std::size_t at = 0; at < text.size(); at += piece_size) reader.feed(text.substr(at, piece_size));
  reader.finish();
  return reader.take();
}

inline bool is_sane(Seconds time) { return std::isfinite(time.count()) && time >= Seconds{}; }

inline bool is_sane(const GcLogBatch& batch) {
  const auto is_known = [](const std::string& cause) {
    return cause == known_cause(cause) || cause == "Allocation Taxation";
  };
  return batch.info.version == leading_java_version(batch.info.version) &&
         std::ranges::all_of(
             batch.pauses,
             [&](const GcPause& pause) { return is_sane(pause.duration) && is_known(pause.cause); }) &&
         std::ranges::all_of(batch.stalls, [](const GcStall& stall) { return is_sane(stall.duration); }) &&
         std::ranges::all_of(batch.cycles, [&](const GcCycle& cycle) {
           return is_sane(cycle.duration.value_or(Seconds{})) && is_known(cycle.cause);
         });
}

inline bool have_same_events(const GcLogBatch& one, const GcLogBatch& other) {
  return std::ranges::equal(one.pauses, other.pauses, {}, &GcPause::duration, &GcPause::duration) &&
         one.scavenges.size() == other.scavenges.size() && one.stalls.size() == other.stalls.size() &&
         one.cycles.size() == other.cycles.size();
}

// Reads `data` after a line that chooses the format, whole and in pieces. Aborts unless both give the same
// sane events, with no free text in them.
inline void fuzz_log(std::string_view first_line, const std::uint8_t* data, std::size_t size) {
  const std::string text = std::string(first_line).append(reinterpret_cast<const char*>(data), size);
  const GcLogBatch whole = read_fuzzed_log(text, text.size());
  if (!is_sane(whole) || !have_same_events(whole, read_fuzzed_log(text, 1 + size % 13))) std::abort();
}

}  // namespace jvmpulse
