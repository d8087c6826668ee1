#include <gmock/gmock.h>

#include "tests/support/rules.h"

namespace jvmpulse {
namespace {

using testing::HasSubstr;

class RequestsRules : public testing::Test {
 protected:
  using Verdict = RequestFigures::Verdict;

  Answer answer_of(std::string_view name) const { return rule_named(name).judge({}, {.stops = stops}); }
  Severity severity_of(std::string_view name) const {
    return answer_of(name).diagnosis.value().severity.value_or(rule_named(name).severity);
  }
  Reason reason_of(std::string_view name) const { return answer_of(name).problem.value().reason; }

  StopFigures stops;
};

TEST_F(RequestsRules, UnansweredRequestsPointToThePeerOrThePipe) {
  stops.requests = RequestFigures{.verdict = Verdict::kUnanswered,
                                  .subject = "10.0.0.7:5432",
                                  .port = 8080,
                                  .unread = 12,
                                  .abandoned = 200,
                                  .longest_seconds = 25,
                                  .peer = PeerPile{"10.0.0.7:5432", 200, 190}};
  const Diagnosis diagnosis = answer_of("requests_unanswered").diagnosis.value();
  EXPECT_EQ(severity_of("requests_unanswered"), Severity::kCritical);
  EXPECT_EQ(diagnosis.subject, "10.0.0.7:5432");
  EXPECT_THAT(diagnosis.evidence, HasSubstr("given up on 200 connections"));
  EXPECT_THAT(diagnosis.remedy, HasSubstr("service at 10.0.0.7:5432"));

  stops.requests->pipe_writer = "exec";
  EXPECT_THAT(answer_of("requests_unanswered").diagnosis.value().remedy, HasSubstr("standard output"));
}

TEST_F(RequestsRules, WhatWasNotCheckedHasItsReason) {
  stops.requests->verdict = Verdict::kTooEarly;
  EXPECT_EQ(reason_of("requests_unanswered"), Reason::kFirstSample);
  stops.kernel_hides_waits = true;
  EXPECT_EQ(reason_of("pool_stuck"), Reason::kKernelHidesWaits);
  stops.requests = Problem{Reason::kTooLarge};
  EXPECT_EQ(reason_of("requests_unanswered"), Reason::kTooLarge);
  EXPECT_EQ(reason_of("pool_stuck"), Reason::kTooLarge);
}

TEST_F(RequestsRules, AnExecutorWithoutProgressIsCriticalWithOrWithoutSockets) {
  stops.requests = Problem{Reason::kPermissionDenied};
  stops.stalled_executor = {"mail", 8, 300, 20};
  EXPECT_EQ(severity_of("pool_stuck"), Severity::kCritical);
  EXPECT_EQ(answer_of("pool_stuck").diagnosis.value().subject, "mail");
}

TEST_F(RequestsRules, ABatchThatWaitsForChildProcessesIsAWarningUnlessItsQueueGrows) {
  Crowd crowd;
  crowd.pool = {Role::kApp, "encode"};
  crowd.activity = Activity::kTask;
  crowd.awaits_child_process = true;
  Figures figures{.stops = StopFigures{.stalled_executor = StalledExecutor{"encode", 4, 20, 45}}};
  figures.stacks = {std::make_shared<DumpFigures>(DumpFigures{.crowds = {crowd}}), true};
  EXPECT_EQ(diagnosis_of("pool_stuck", figures).value().severity, Severity::kWarning);
  figures.stops->stalled_executor->queue_grows = true;
  EXPECT_EQ(diagnosis_of("pool_stuck", figures).value().severity, std::nullopt);
}

TEST_F(RequestsRules, AnAcceptQueueIsAWarningWhileItMoves) {
  stops.accept_backlog = {8080, 90, 101, 30};
  EXPECT_EQ(severity_of("accept_queue_growing"), Severity::kWarning);
  stops.requests->stalled = 5;
  EXPECT_EQ(severity_of("accept_queue_growing"), Severity::kCritical);
}

}  // namespace
}  // namespace jvmpulse
