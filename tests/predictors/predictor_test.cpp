#include "predictors/predictor.h"

#include "tests/support/vectors.h"

namespace jvmpulse {
namespace {

Json prediction_fields(const Prediction& prediction) {
  return {{"raw", prediction.raw},
          {"non_negative", prediction.non_negative()},
          {"unit", prediction.unit()},
          {"whole", prediction.whole()}};
}

TEST(Predictor, MatchesTheVectors) {
  check_vectors("predictor", [](const Json& config) {
    const Predictor predictor(config["sigma"].get<double>());
    PhasedSequence series(config["prior"].is_null() ? std::nullopt
                                                    : std::optional(config["prior"].get<double>()));
    return [=](const Json& step) mutable {
      const Phase phase = step.value("phase", "young") == "mixed" ? Phase::kMixed : Phase::kYoung;
      if (step["op"] == "add") series.add(phase, step["value"]);
      const Json young = prediction_fields(predictor.predict(series.basis(Phase::kYoung)));
      const Json mixed = prediction_fields(predictor.predict(series.basis(Phase::kMixed)));
      return config["phased"].get<bool>() ? Json{{"young", young}, {"mixed", mixed}} : young;
    };
  });
}

}  // namespace
}  // namespace jvmpulse
