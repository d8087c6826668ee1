#include "findings/steady_finding.h"

#include <gmock/gmock.h>

#include "tests/support/rules.h"

namespace jvmpulse {
namespace {

class OneFinding : public testing::Test {
 protected:
  static Answer found(const std::string& subject, Severity severity = Severity::kWarning) {
    return Diagnosis{"It is so.", "Act.", subject, severity};
  }

  // Its severity and subject after the same answer for so many seconds; empty if it is not shown.
  std::string after(int seconds, const Answer& answer) {
    for (; seconds > 0; --seconds) obstacle_ = steady_.update(answer, {}, now_ += std::chrono::seconds(1));
    const auto shown = steady_.shown(now_);
    return shown ? std::string(name_of(shown->severity)) + ' ' + shown->subject : "";
  }

  Rule rule_{.name = "slow"};
  SteadyFinding steady_{rule_};
  Nanos now_{};
  std::optional<Problem> obstacle_;
};

TEST_F(OneFinding, ItsCheckIsNotClearWhileItWaitsToShow) {
  EXPECT_EQ(after(3, found("a")), "");
  EXPECT_EQ(obstacle_.value().reason, Reason::kUnconfirmed);
  EXPECT_EQ(after(1, found("a")), "warning a");
  EXPECT_FALSE(obstacle_);
}

TEST_F(OneFinding, ItWorsensSoonAndChangesOtherwiseOnlyAfterTenSeconds) {
  after(4, found("a"));
  EXPECT_EQ(after(10, found("b")), "warning a");
  EXPECT_EQ(after(1, found("b")), "warning b");
  EXPECT_EQ(after(4, found("b", Severity::kCritical)), "critical b");
  EXPECT_EQ(after(10, found("b")), "critical b");
  EXPECT_EQ(after(1, found("b")), "warning b");
}

TEST_F(OneFinding, ItWaitsAMomentForItsPlaceAndTakesAFirstSubjectAtOnce) {
  const Diagnosis unplaced{.awaits_place = true};
  EXPECT_EQ(after(7, unplaced), "");
  EXPECT_EQ(after(1, unplaced), "warning ");
  EXPECT_EQ(after(1, found("shop.Orders.find:88")), "warning shop.Orders.find:88");
}

TEST_F(OneFinding, ItStandsWhileItsSourceIsUnreadUnlessThatIsSwitchedOff) {
  after(4, found("a"));
  EXPECT_EQ(after(61, Problem{Reason::kObjectsMoving}), "warning a");
  EXPECT_THAT(steady_.shown(now_)->evidence, testing::HasSubstr("This was 60 s ago"));
  EXPECT_TRUE(steady_.is_overdue(now_));
  EXPECT_EQ(after(1, Problem{Reason::kMemoryNotRead}), "");
}

TEST_F(OneFinding, ASourceThatComesAndGoesDoesNotKeepItFromShowing) {
  after(1, found("a"));
  after(5, Problem{Reason::kObjectsMoving});
  EXPECT_EQ(after(1, found("a")), "warning a");
}

TEST_F(OneFinding, OneThatIsRestoredStandsThroughTheWarmUpAndGoesOnOnceConfirmed) {
  steady_.restore(rule_.finding_of(*found("a", Severity::kCritical).diagnosis, {}));
  EXPECT_EQ(after(5, Answer::too_early()), "critical a");
  EXPECT_EQ(after(20, Answer::clear()), "critical a");
  EXPECT_EQ(after(20, found("")), "critical a");
  EXPECT_EQ(after(30, found("a", Severity::kCritical)), "critical a");
  EXPECT_EQ(after(11, Answer::clear()), "");
}

TEST_F(OneFinding, OneThatIsRestoredAndNeverConfirmedEndsWithTheWarmUp) {
  steady_.restore(rule_.finding_of(*found("a").diagnosis, {}));
  EXPECT_EQ(after(50, Answer::clear()), "warning a");
  EXPECT_EQ(after(1, Answer::clear()), "");
}

TEST(RemedyCommands, WorkWhereTheReaderWillRunThem) {
  const auto remedy_for = [](const TargetIdentity& target) {
    return Rule().finding_of({.remedy = "Run `jcmd PID Thread.print`, not PID."}, target).remedy;
  };
  TargetIdentity target{.pid = 4711, .own_pid = 4711};
  EXPECT_EQ(remedy_for(target), "Run jcmd 4711 Thread.print, not PID.");
  target.own_pid = 1;
  target.labels.container_id = "0123456789abcdef0123";
  EXPECT_EQ(remedy_for(target), "Run docker exec 0123456789ab jcmd 1 Thread.print, not PID.");
  target.labels = {.pod_namespace = "shop", .pod = "web-7", .container = "app"};
  EXPECT_EQ(remedy_for(target), "Run kubectl exec -n shop -c app web-7 -- jcmd 1 Thread.print, not PID.");
  EXPECT_EQ(Rule().finding_of({.remedy = "`jvmpulse threads PID`"}, target).remedy, "jvmpulse threads 4711");
  target.labels.pod = "web; reboot";
  EXPECT_EQ(remedy_for(target), "Run jcmd 4711 Thread.print, not PID.");
}

TEST(AllRules, EachSaysAllOfItselfAndItsAdviceNamesNoProcess) {
  for (const Rule& rule : all_rules()) {
    EXPECT_EQ(&rule_named(rule.name), &rule) << rule.name << " is declared twice";
    EXPECT_FALSE(rule.title.empty() || rule.meaning.empty() || rule.advice.empty() ||
                 rule.check.topic.empty())
        << rule.name;
    EXPECT_THAT(std::string(rule.advice), testing::Not(testing::HasSubstr("PID")));
  }
}

}  // namespace
}  // namespace jvmpulse
