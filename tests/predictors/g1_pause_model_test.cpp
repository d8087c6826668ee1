#include "predictors/g1_pause_model.h"

#include <map>
#include <memory>

#include "tests/support/vectors.h"

namespace jvmpulse {
namespace {

Phase phase_named(const Json& name) { return name == "mixed" ? Phase::kMixed : Phase::kYoung; }

G1ModelOptions model_options(const Json& config) {
  return {.priors = {config["gc_threads"], config["remark_prior_ms"].get<double>(),
                     config["cleanup_prior_ms"].get<double>()},
          .sigma = config["sigma"],
          .start_s = config["start_s"].get<double>(),
          .count_failed_pauses = config["count_failed_pauses"]};
}

Json ratio_fields(const PauseRatios& ratios) {
  return {{"long_ratio", or_null(ratios.long_ratio())}, {"short_ratio", or_null(ratios.short_ratio())}};
}

Json series_predictions(const G1Analytics& analytics, const Json& step) {
  const Phase phase = phase_named(step["phase"]);
  const auto times = [&](G1Series series, const char* units) {
    return analytics.predict(series, phase) * step[units].get<double>();
  };
  return {{"eden_fill_rate", analytics.predict(G1Series::kEdenFillRate, phase)},
          {"refine_rate", analytics.predict(G1Series::kRefineRate, phase)},
          {"dirty_rate", analytics.predict(G1Series::kDirtyRate, phase)},
          {"buffered_cards", analytics.predict_whole(G1Series::kBufferedCards, phase)},
          {"card_backlog", analytics.predict_whole(G1Series::kCardBacklog, phase)},
          {"remset_cards", analytics.predict_whole(G1Series::kRemsetCards, phase)},
          {"cards_to_scan", analytics.cards_to_scan(step["cards"], phase)},
          {"merge_ms", times(G1Series::kMergeCost, "cards")},
          {"scan_ms", times(G1Series::kScanCost, "cards")},
          {"copy_ms", times(G1Series::kCopyCost, "bytes")},
          {"young_regions_ms", times(G1Series::kYoungRegionCost, "regions")},
          {"old_regions_ms", times(G1Series::kOldRegionCost, "regions")},
          {"fixed_ms", analytics.predict(G1Series::kFixedCost, phase)},
          {"remark_ms", analytics.predict(G1Series::kRemark, phase)},
          {"cleanup_ms", analytics.predict(G1Series::kCleanup, phase)}};
}

void report_samples(G1Analytics& analytics, const Json& step) {
  const std::map<std::string, G1Series> series_named = {{"eden_fill_rate", G1Series::kEdenFillRate},
                                                        {"refine_rate", G1Series::kRefineRate},
                                                        {"dirty_rate", G1Series::kDirtyRate},
                                                        {"buffered_cards", G1Series::kBufferedCards},
                                                        {"card_backlog", G1Series::kCardBacklog},
                                                        {"remset_cards", G1Series::kRemsetCards},
                                                        {"scan_fraction", G1Series::kScanFraction},
                                                        {"merge_cost", G1Series::kMergeCost},
                                                        {"scan_cost", G1Series::kScanCost},
                                                        {"copy_cost", G1Series::kCopyCost},
                                                        {"young_region_cost", G1Series::kYoungRegionCost},
                                                        {"old_region_cost", G1Series::kOldRegionCost},
                                                        {"fixed_cost", G1Series::kFixedCost},
                                                        {"remark", G1Series::kRemark},
                                                        {"cleanup", G1Series::kCleanup}};
  for (const auto& [name, sample] : step["samples"].items()) {
    analytics.report(series_named.at(name), phase_named(step.value("phase", "young")), sample);
  }
}

G1Evacuation evacuation_step(const Json& step) {
  const auto input = [&](const char* name) { return step.at(name).get<double>(); };
  return {.phase = phase_named(step["kind"]),
          .failed = step["evacuation_failed"],
          .parallel_ms = input("parallel_ms"),
          .merge_ms = input("merge_ms"),
          .scan_ms = input("scan_ms"),
          .copy_ms = input("copy_ms"),
          .young_overhead_ms = input("young_overhead_ms"),
          .old_overhead_ms = input("old_overhead_ms"),
          .cards_logged = input("cards_logged"),
          .remset_merged_cards = input("remset_merged_cards"),
          .scanned_cards = input("scanned_cards"),
          .bytes_moved = input("bytes_moved"),
          .card_backlog = input("card_backlog"),
          .buffered_cards = input("buffered_cards"),
          .remset_cards = input("remset_cards"),
          .young_regions = input("regions_eden") + input("regions_survivor"),
          .eden_regions = input("regions_eden"),
          .old_regions = input("regions_old"),
          .cards_refined = input("cards_refined"),
          .refine_ms = input("refine_ms"),
          .cards_dirtied = input("cards_dirtied")};
}

void learn_step(G1PauseModel& model, const Json& step) {
  const double end = step["end_s"];
  const PauseSpan span{(end - step["start_s"].get<double>()) * 1000, end};
  if (step["kind"] == "remark") return model.learn_remark(span);
  if (step["kind"] == "cleanup") return model.learn_cleanup(span);
  if (step["kind"] == "full") return model.learn_full(span);
  model.learn_evacuation(span, evacuation_step(step));
}

Json pause_prediction(const G1PauseModel& model, const Json& step) {
  G1CollectionSet set{phase_named(step["phase"]), step["regions_eden"], step["bytes_from_eden"],
                      step["regions_survivor"], step["bytes_from_survivor"]};
  for (const Json& region : step["old"]) set.old.push_back({region["cards"], region["bytes_live"]});
  const G1PausePrediction pause = model.predict_pause(set);
  EXPECT_NEAR(pause.merge_ms + pause.scan_ms + pause.copy_ms + pause.regions_ms + pause.fixed_ms,
              pause.total_ms(), 1e-9 * pause.total_ms());
  return {{"base_ms", pause.base_ms},
          {"eden_ms", pause.eden_ms},
          {"old_ms", pause.old_ms},
          {"total_ms", pause.total_ms()}};
}

TEST(G1Analytics, MatchesTheReferenceVectors) {
  check_vectors("g1_analytics", [](const Json& config) -> VectorStep {
    const G1ModelOptions options = model_options(config);
    return [analytics = G1Analytics(options.priors, options.sigma),
            ratios = PauseRatios(options.start_s)](const Json& step) mutable {
      if (step["op"] == "predict") return series_predictions(analytics, step);
      if (step["op"] == "report") report_samples(analytics, step);
      if (step["op"] == "note_pause") ratios.note_pause(step["end_s"], step["pause_ms"].get<double>() / 1000);
      return ratio_fields(ratios);
    };
  });
}

TEST(G1PauseModel, MatchesTheReferenceVectors) {
  check_vectors("g1_pauses", [](const Json& config) -> VectorStep {
    return [model = G1PauseModel(model_options(config))](const Json& step) mutable {
      if (step["op"] == "predict") return series_predictions(model.analytics(), step);
      if (step["op"] == "predict_pause") return pause_prediction(model, step);
      learn_step(model, step);
      return ratio_fields(model.ratios());
    };
  });
}

TEST(G1PauseModel, SkipsSamplesWhoseInputsAreMissing) {
  G1PauseModel model;
  model.learn_evacuation({10, 1.0}, {.scan_ms = 4, .copy_ms = 5, .bytes_moved = 1e6, .eden_regions = 10});
  EXPECT_TRUE(model.analytics().is_learnt(G1Series::kCopyCost));
  for (const G1Series series : {G1Series::kScanCost, G1Series::kScanFraction, G1Series::kFixedCost,
                                G1Series::kCardBacklog, G1Series::kDirtyRate}) {
    EXPECT_FALSE(model.analytics().is_learnt(series)) << static_cast<int>(series);
  }
}

TEST(G1PauseModel, HasNoPriorForMarkingPauses) {
  G1PauseModel model;
  for (int pause = 0; pause < 5; ++pause) model.learn_remark({8, std::nullopt});
  EXPECT_DOUBLE_EQ(model.analytics().predict(G1Series::kRemark), 8);
}

TEST(G1PauseModel, AFailedEvacuationCountsAsPauseTimeButTeachesNoCost) {
  G1PauseModel model({.start_s = 0});
  model.learn_evacuation({500, 2.0}, {.failed = true, .copy_ms = 400, .bytes_moved = 1e6});
  EXPECT_EQ(model.ratios().short_ratio(), 0.25);
  EXPECT_FALSE(model.analytics().is_learnt(G1Series::kCopyCost));
}

TEST(PauseRatios, ALogJoinedMidwayStartsAtItsFirstPause) {
  PauseRatios ratios;
  ratios.note_pause(1000, 0.5);
  EXPECT_FALSE(ratios.long_ratio());
  ratios.note_pause(1002, 0.5);
  EXPECT_EQ(ratios.long_ratio(), 0.25);
}

}  // namespace
}  // namespace jvmpulse
