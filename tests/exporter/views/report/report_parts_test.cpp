#include <gmock/gmock.h>

#include <cstddef>
#include <vector>

#include "exporter/views/report/chart_plan.h"
#include "exporter/views/report/coverage.h"

namespace jvmpulse {
namespace {

TEST(ReportCoverage, JoinsTheClosestStretchesAndDropsNone) {
  EXPECT_THAT(joined_stretches({{50, 60}, {0, 10}, {11, 20}, {22, 30}}, 2),
              testing::ElementsAre(TimeStretch{0, 30}, TimeStretch{50, 60}));
  EXPECT_THAT(joined_stretches({{11, 20}, {0, 10}}, 2),
              testing::ElementsAre(TimeStretch{0, 10}, TimeStretch{11, 20}));
}

TEST(ReportCoverage, FindsWhereSamplesAreMissing) {
  const RecordedHistory history{.step = 2, .times = {10, 12, 16, 30, 32}};
  EXPECT_THAT(unsampled_parts({8, 34}, history), testing::ElementsAre(TimeStretch{16, 30}));
  EXPECT_THAT(unsampled_parts({18, 28}, history), testing::ElementsAre(TimeStretch{18, 28}));
  EXPECT_THAT(unsampled_parts({0, 14}, history), testing::ElementsAre(TimeStretch{0, 10}));
}

TEST(ChartPlan, HasABoundedNumberOfStepsHoweverManyIncidentsThereAre) {
  constexpr double kFortnight = 14 * 86400;
  for (const std::size_t jvms : {1U, 50U, 200U}) {
    ChartPlan plan(jvms);
    std::size_t steps = 0;
    for (std::size_t jvm = 0; jvm < jvms; ++jvm) {
      plan.add_jvm(0, kFortnight);
      for (int hour = 1; hour < 300; ++hour) plan.add_incident(jvm, 3600.0 * hour, 3600.0 * hour + 60);
      for (const ChartPiece& piece : plan.pieces_of(jvm)) steps += piece.most_steps;
    }
    EXPECT_LE(steps, 25'000U);
    EXPECT_THAT(plan.pieces_of(0).at(1), testing::Field(&ChartPiece::from, 3000)) << "the gravest has detail";
  }
}

}  // namespace
}  // namespace jvmpulse
