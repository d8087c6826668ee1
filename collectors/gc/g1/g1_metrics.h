#pragma once

#include "model/metric.h"

namespace jvmpulse {

inline constexpr Metric kG1Phase{.name = "jvmpulse_g1_phase_seconds_total",
                                 .type = MetricType::kCounter,
                                 .help =
                                     "Wall time of young and mixed pauses: pre_evacuate, merge_heap_roots, "
                                     "evacuate, post_evacuate, other.",
                                 .labels = {"phase"}};
inline constexpr Metric kG1WorkerPhase{
    .name = "jvmpulse_g1_worker_phase_seconds_total",
    .type = MetricType::kCounter,
    .help =
        "The mean worker's time in those pauses: root_scan, card_merge, card_scan, object_copy, termination.",
    .labels = {"phase"}};
inline constexpr Metric kG1PauseGoal{.name = "jvmpulse_g1_pause_goal_seconds",
                                     .help = "The pause time that G1 aimed for in its newest pause.",
                                     .lean = true};
inline constexpr Metric kG1JvmPredictedPause{
    .name = "jvmpulse_g1_jvm_predicted_pause_seconds",
    .help = "What the JVM itself predicted as the newest pause of this kind began.",
    .labels = {"kind"}};
inline constexpr Metric kG1JvmPredictedBufferedCards{
    .name = "jvmpulse_g1_jvm_predicted_buffered_cards",
    .help = "The JVM's own prediction of the dirty cards still in the threads' buffers as a pause starts."};

inline constexpr Metric kG1PredictedPause{.name = "jvmpulse_g1_predicted_pause_seconds",
                                          .help =
                                              "G1's pause model, rebuilt from the log, for the next pause of "
                                              "this kind. An approximation, not a bound.",
                                          .labels = {"kind"}};
inline constexpr Metric kG1PredictedPausePart{
    .name = "jvmpulse_g1_predicted_pause_part_seconds",
    .help = "The parts of the predicted pause: card_merge, card_scan, object_copy, regions and fixed.",
    .labels = {"kind", "part"}};
inline constexpr Metric kG1PredictedEdenFill{
    .name = "jvmpulse_g1_predicted_eden_fill_bytes_per_second",
    .help = "Predicted rate at which the running application fills eden."};
inline constexpr Metric kG1PredictedRefineRate{
    .name = "jvmpulse_g1_predicted_refined_cards_per_second",
    .help = "Predicted cards that one thread refines in a second of refinement."};
inline constexpr Metric kG1PredictedDirtyRate{
    .name = "jvmpulse_g1_predicted_dirtied_cards_per_second",
    .help = "Predicted rate at which the running application dirties cards."};
inline constexpr Metric kG1PredictedPendingCards{
    .name = "jvmpulse_g1_predicted_pending_cards",
    .help = "Predicted cards awaiting refinement as a pause starts.",
    .labels = {"kind"}};
inline constexpr Metric kG1PredictedRemsetCards{.name = "jvmpulse_g1_predicted_remembered_set_cards",
                                                .help =
                                                    "Predicted cards in the collected regions' remembered "
                                                    "sets, approximated by the cards merged from them.",
                                                .labels = {"kind"}};
inline constexpr Metric kG1PredictedScanRatio{
    .name = "jvmpulse_g1_predicted_card_scan_ratio",
    .help = "Predicted share of the remembered sets' cards that are scanned.",
    .labels = {"kind"}};
inline constexpr Metric kG1PredictedMergeCost{
    .name = "jvmpulse_g1_predicted_card_merge_cost_seconds",
    .help = "Predicted pause time for each card merged. On JDK 8 and 11, Update RS for each pending card.",
    .labels = {"kind"}};
inline constexpr Metric kG1PredictedScanCost{.name = "jvmpulse_g1_predicted_card_scan_cost_seconds",
                                             .help = "Predicted pause time for each card scanned.",
                                             .labels = {"kind"}};
inline constexpr Metric kG1PredictedCopyCost{.name = "jvmpulse_g1_predicted_byte_copy_cost_seconds",
                                             .help = "Predicted pause time for each byte copied.",
                                             .labels = {"kind"}};
inline constexpr Metric kG1PredictedCopiedBytes{
    .name = "jvmpulse_g1_predicted_copied_bytes",
    .help =
        "Predicted bytes that the next pause copies. Approximated from heap sizes where they are not logged.",
    .labels = {"kind"}};
inline constexpr Metric kG1PredictedRegionCost{
    .name = "jvmpulse_g1_predicted_region_cost_seconds",
    .help =
        "Predicted pause time for choosing and freeing one region. Rough: it is near the log's resolution.",
    .labels = {"generation"}};
inline constexpr Metric kG1PredictedFixedCost{
    .name = "jvmpulse_g1_predicted_fixed_cost_seconds",
    .help = "Predicted serial time of a young or mixed pause, whatever it collects."};

}  // namespace jvmpulse
