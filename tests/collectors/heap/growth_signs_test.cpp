#include "collectors/heap/growth_signs.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

// Old objects are collected about every 6 s, and garbage is promoted in between. A trace follows each sign.
int traces_of_a_sawtooth(bool rests) {
  constexpr std::int64_t kMegabyte = 1 << 20;
  GrowthSigns signs;
  Figures figures;
  figures.heap_outlook.limit = 128 * kMegabyte;
  figures.pause_stream = PauseStream();
  int traces = 0;
  for (int tenths = 1; tenths <= 6000; ++tenths) {
    const double now = tenths / 10.0;
    const std::int64_t after = 16 * kMegabyte + tenths % 57 * kMegabyte;
    StreamedPause& streamed = figures.pause_stream->pauses.emplace_back();
    streamed.pause.kind = PauseKind::kYoung;
    streamed.pause.heap.emplace().after = after;
    streamed.step.end = now;
    const int beat = tenths / 10 % 17;
    if (tenths % 10 != 0 || (rests && beat % 5 != 0 && beat < 15)) continue;
    figures.heap_outlook.after_collection = static_cast<double>(after);
    signs.observe(figures, now);
    figures.pause_stream->pauses.clear();
    if (!signs.has_sign()) continue;
    signs.note_trace(figures, now, 0);
    ++traces;
  }
  return traces;
}

TEST(GrowthSigns, RestsCauseNoMoreTracesOfAHealthyHeap) {
  EXPECT_GT(traces_of_a_sawtooth(false), 0);
  EXPECT_LE(traces_of_a_sawtooth(true), traces_of_a_sawtooth(false));
}

}  // namespace
}  // namespace jvmpulse
