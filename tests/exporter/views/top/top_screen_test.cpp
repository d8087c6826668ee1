#include "exporter/views/top/top_screen.h"

#include <gmock/gmock.h>

#include <string>

#include "exporter/views/top/top_json.h"

namespace jvmpulse {
namespace {

class TopScreenTest : public testing::Test {
 protected:
  TopScreenTest() {
    for (int number = 10; number < 30; ++number)
      snapshot_.targets.push_back({{.name = "jvm" + std::to_string(number)}});
  }

  // By way of JSON, as from a server.
  Frame press(Key key) {
    const auto view_of = [&](const TopQuery& query) {
      TopView view = read_top_view(top_view_json(top_view(snapshot_, Watcher::kServer, query)));
      view.target = query.target;
      return view;
    };
    return screen_.next_frame(view_of, key, {80, 8});
  }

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

TEST_F(TopScreenTest, OpensOnWhatTheTableCallsATargetAndStaysWithIt) {
  snapshot_.targets[3].identity.labels.service = snapshot_.targets[4].identity.labels.service = "shop";
  screen_ = TopScreen("shop (jvm14)");
  EXPECT_THAT(press(Key::kNone).body.front().text, testing::StartsWith("shop (jvm14): "));
  screen_ = TopScreen("shop");
  EXPECT_THAT(press(Key::kNone).body.front().text, testing::StartsWith("shop (jvm13): "));
  snapshot_.targets.erase(snapshot_.targets.begin() + 3);
  EXPECT_EQ(press(Key::kNone).body.front().text, "No JVM named jvm13 is running.");
}

TEST_F(TopScreenTest, AServersOldDeathsDoNotFailItsChecks) {
  using std::chrono::minutes;
  const auto worst_after = [&](const std::string& name, ExitReason reason, Nanos ago, Watcher watcher) {
    EndedTarget ended{{.name = name}, {.reason = reason, .at = snapshot_.taken_at - ago}};
    ended.last.findings.push_back({.severity = Severity::kCritical});
    snapshot_.ended = {std::make_shared<const EndedTarget>(std::move(ended))};
    return worst_severity(snapshot_, watcher);
  };
  EXPECT_EQ(worst_after("gone", ExitReason::kCrash, minutes(5), Watcher::kServer), Severity::kCritical);
  EXPECT_FALSE(worst_after("gone", ExitReason::kCrash, minutes(61), Watcher::kServer));
  EXPECT_FALSE(worst_after("gone", ExitReason::kOrderly, minutes(5), Watcher::kServer));
  EXPECT_FALSE(worst_after("jvm10", ExitReason::kCrash, minutes(5), Watcher::kServer));
  EXPECT_EQ(worst_after("jvm10", ExitReason::kCrash, {}, Watcher::kCommand), Severity::kCritical);
}

}  // namespace
}  // namespace jvmpulse
