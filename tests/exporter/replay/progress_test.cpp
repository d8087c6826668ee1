#include "exporter/replay/progress.h"

#include <gtest/gtest.h>

#include <sstream>

namespace jvmpulse {
namespace {

TEST(Progress, ShowsOnlyOnceAReplayTakesLongAndErasesItself) {
  Nanos now{};
  std::ostringstream terminal;
  Progress progress(&terminal, 8 << 20, [&] { return now; });
  progress.advance(1 << 20);
  progress.clear();
  EXPECT_EQ(terminal.str(), "");

  now += std::chrono::seconds(1);
  progress.advance(1 << 20);
  progress.advance(1 << 20);
  progress.clear();
  EXPECT_EQ(terminal.str(), "\r\x1b[KRead 2 MiB, 25%\r\x1b[K");
}

}  // namespace
}  // namespace jvmpulse
