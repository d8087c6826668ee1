#include "predictors/decaying_sequence.h"

#include <cmath>
#include <limits>

#include "tests/support/vectors.h"

namespace jvmpulse {
namespace {

double tolerance_by_largest_sample(const Json& test_case, const std::string& field, double /*expected*/) {
  double largest = 0;
  for (const Json& step : test_case["steps"]) largest = std::max(largest, std::abs(step.value("value", 0.0)));
  return 1e-9 * (field.ends_with("variance") ? largest * largest : largest);
}

TEST(DecayingSequence, MatchesTheVectors) {
  const auto start = [](const Json& config) {
    return [sequence = DecayingSequence(config["length"], config["alpha"])](const Json& step) mutable {
      if (step["op"] == "add") sequence.add(step["value"]);
      return Json{{"count", sequence.count()},
                  {"sum", sequence.sum()},
                  {"mean", sequence.mean()},
                  {"variance", sequence.variance()},
                  {"max", sequence.max()},
                  {"newest", sequence.newest()},
                  {"oldest", sequence.oldest()},
                  {"decayed_mean", sequence.decayed_mean()},
                  {"decayed_variance", sequence.decayed_variance()},
                  {"trend", sequence.trend()}};
    };
  };
  check_vectors("decaying_sequence", start, tolerance_by_largest_sample);
}

TEST(DecayingSequence, RefusesSamplesThatAreNotFinite) {
  DecayingSequence sequence;
  EXPECT_TRUE(sequence.add(2));
  EXPECT_FALSE(sequence.add(std::nan("")));
  EXPECT_FALSE(sequence.add(std::numeric_limits<double>::infinity()));
  EXPECT_EQ(sequence.count(), 1U);
  EXPECT_EQ(sequence.decayed_mean(), 2);
}

}  // namespace
}  // namespace jvmpulse
