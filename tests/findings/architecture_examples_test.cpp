// Compiles and runs the examples of docs/development/architecture.md, which tests/CMakeLists.txt cuts out.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "base/file.h"
#include "base/task.h"
#include "collectors/plugin.h"
#include "findings/rule.h"
#include "tests/support/samples.h"

namespace jvmpulse::architecture_page {

constexpr Check kCpuCheck{"cpu", "CPU use and limits"};

#include "examples/judge.inc"

// An object, so that it hides the function of this name, which knows only the real rules.
constexpr auto diagnosis_of = [](std::string_view name, const Figures& figures) {
  const std::vector<Rule> rules{
#include "examples/rule.inc"
  };
  EXPECT_EQ(rules.front().name, name);
  return rules.front().judge({}, figures).diagnosis;
};

#include "examples/metric.inc"
#include "examples/task.inc"
#include "examples/test.inc"
// The collector needs its metric.
#include "examples/collector.inc"

TEST(SpareCores, AreWhatTheEntitlementLeaves) {
  Figures figures{.cpu = CpuFigures{.usage_cores = 0.5}, .entitlement = EntitlementFigures{2}};
  Report report;
  spare_cores_plugin().make()->collect({}, {}, figures, report);
  EXPECT_EQ(value_in(report, kSpareCores), 1.5);
}

}  // namespace jvmpulse::architecture_page
