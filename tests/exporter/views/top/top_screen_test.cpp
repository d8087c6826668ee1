#include "exporter/views/top/top_screen.h"

#include <gmock/gmock.h>

#include <string>

namespace jvmpulse {
namespace {

class TopScreenTest : public testing::Test {
 protected:
  TopScreenTest() {
    for (int number = 10; number < 30; ++number)
      snapshot_.targets.push_back({{.name = "jvm" + std::to_string(number)}});
  }

  Frame press(Key key) { return screen_.next_frame(snapshot_, key, {80, 8}); }

  std::string chosen_after(Key key) {
    const Frame frame = press(key);
    EXPECT_LE(frame.body.size(), 6U);
    return frame.body.at(frame.chosen_line.value_or(0)).text.substr(0, 5);
  }

  Snapshot snapshot_;
  TopScreen screen_{""};
};

TEST_F(TopScreenTest, TheChoiceStaysInSightAndWithItsTargetWhenTheOrderChanges) {
  EXPECT_EQ(chosen_after(Key::kUp), "jvm10");
  EXPECT_EQ(chosen_after(Key::kPageDown), "jvm15");
  EXPECT_EQ(chosen_after(Key::kDown), "jvm16");
  snapshot_.targets.back().collected.figures.findings.push_back({.title = "Slow"});
  EXPECT_EQ(chosen_after(Key::kNone), "jvm16");
  EXPECT_THAT(press(Key::kOpen).body.front().text, testing::StartsWith("jvm16: "));
  EXPECT_EQ(chosen_after(Key::kBack), "jvm16");
}

TEST_F(TopScreenTest, AnOpenTargetThatGoesIsNotSwappedForAnother) {
  press(Key::kOpen);
  snapshot_.targets.erase(snapshot_.targets.begin());
  EXPECT_EQ(press(Key::kDown).body.front().text, "No JVM named jvm10 is running.");
  snapshot_.targets.clear();
  for (const Key key : {Key::kBack, Key::kPageDown, Key::kOpen})
    EXPECT_THAT(press(key).body.front().text, testing::StartsWith("No JVM in sight"));
}

}  // namespace
}  // namespace jvmpulse
