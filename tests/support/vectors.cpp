#include "tests/support/vectors.h"

#include <cmath>

#include "tests/support/files.h"

namespace jvmpulse {
namespace {

using FieldTolerance = std::function<double(const std::string& field, double expected)>;

// The originals truncate to whole percents, and take idle percents as the complement.
void expect_percent(const std::string& field, double expected, double ratio) {
  constexpr double kSlack = 1e-9;
  const double lowest = field.starts_with("idle_") ? expected - 1 : expected;
  EXPECT_GE(100 * ratio, lowest - kSlack) << field;
  EXPECT_LE(100 * ratio, lowest + 1 + kSlack) << field;
}

void expect_field(const std::string& field, const Json& expected, const Json& actual,
                  const FieldTolerance& tolerance) {
  if (expected.is_object()) {
    for (const auto& entry : expected.items()) {
      ASSERT_TRUE(actual.contains(entry.key())) << entry.key() << " is missing from " << actual;
      expect_field(entry.key(), entry.value(), actual[entry.key()], tolerance);
    }
  } else if (expected.is_array()) {
    ASSERT_TRUE(actual.is_array() && actual.size() == expected.size()) << field << " is " << actual;
    for (std::size_t index = 0; index < expected.size(); ++index) {
      expect_field(field, expected[index], actual[index], tolerance);
    }
  } else if (expected.is_number() && actual.is_number() && field.ends_with("_pct")) {
    expect_percent(field, expected, actual);
  } else if (expected.is_number_float() && actual.is_number()) {
    EXPECT_NEAR(actual.get<double>(), expected.get<double>(), tolerance(field, expected)) << field;
  } else {
    EXPECT_TRUE(actual == expected) << field << " is " << actual << ", not " << expected;
  }
}

}  // namespace

void check_vectors(const std::string& name, const std::function<VectorStep(const Json& config)>& start,
                   const VectorTolerance& tolerance) {
  const Json cases = Json::parse(read_text(source_path("tests/vectors/" + name + ".json"))).at("cases");
  ASSERT_FALSE(cases.empty());
  for (const Json& test_case : cases) {
    const FieldTolerance within = [&](const std::string& field, double expected) {
      return tolerance ? tolerance(test_case, field, expected) : 1e-9 * std::abs(expected) + 1e-15;
    };
    const VectorStep apply = start(test_case.value("config", Json::object()));
    int number = 0;
    for (const Json& step : test_case.at("steps")) {
      SCOPED_TRACE(test_case.at("name").get<std::string>() + ", step " + std::to_string(++number));
      Json actual;
      for (int round = step.value("repeat", 1); round > 0; --round) actual = apply(step);
      if (step.contains("expect")) expect_field("", step["expect"], actual, within);
      if (testing::Test::HasFailure()) return;
    }
  }
}

}  // namespace jvmpulse
