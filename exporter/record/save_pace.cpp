#include "exporter/record/save_pace.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {
namespace {

constexpr Nanos kBetweenHastySaves = std::chrono::seconds(5);
constexpr Nanos kTroubleSavedInHasteFor = std::chrono::minutes(5);
constexpr Nanos kBetweenSavesInTrouble = std::chrono::minutes(1);
// A quiet JVM is saved when it has been watched for three times as long as at its last save, within these.
constexpr Nanos kLeastBetweenQuietSaves = std::chrono::seconds(15);
constexpr Nanos kMostBetweenQuietSaves = std::chrono::minutes(6);
constexpr Nanos kMostBetweenQuietStates = std::chrono::minutes(10);

}  // namespace

void SavePace::note_growth(const Figures& figures) {
  constexpr double kShareOfLimit = 0.02;
  constexpr double kLeastBytes = 4 << 20;
  const auto note = [&](double& highest, double value, double least_rise) {
    if (value < highest + least_rise) return;
    highest = value;
    has_moved_ = true;
  };
  for (const ResourceOutlook& outlook : figures.resources.outlooks) {
    // Any neighbour moves the machine's memory. The JVM's own part of it is its resident size, below.
    if (outlook.resource == Resource::kMachineMemory) continue;
    note(highest_use_[outlook.resource], outlook.used, kShareOfLimit * outlook.limit);
  }
  if (figures.pauses && figures.pauses->heap_after) {
    note(highest_heap_after_, *figures.pauses->heap_after,
         kShareOfLimit * figures.heap.max.value_or(kLeastBytes / kShareOfLimit));
  }
  if (figures.memory && figures.memory->process) {
    note(highest_resident_, figures.memory->process->anonymous,
         std::max(kLeastBytes, kShareOfLimit * highest_resident_));
  }
}

void SavePace::note_advice(const SizingFigures& sizing) {
  const std::array advice{sizing.cpu_request.value, sizing.cpu_limit.value, sizing.heap.value,
                          sizing.memory_limit.value};
  for (std::size_t index = 0; index < advice.size(); ++index) {
    has_moved_ = has_moved_ || advice[index] > advice_[index];
    advice_[index] = std::max(advice_[index], advice[index]);
  }
}

SavePace::Due SavePace::at(Nanos now, const Figures& figures, Circumstances circumstances) {
  const bool has_news = circumstances.has_news;
  const bool has_trouble = circumstances.worst != Severity::kInfo;
  if (!first_at_) first_at_ = now;
  if (has_news) news_at_ = now;
  note_growth(figures);
  if (figures.sizing) note_advice(*figures.sizing);
  if (circumstances.is_tick_full && !has_news) return Due::kNothing;

  const auto quiet_wait = [&](Nanos last, Nanos most) {
    return std::clamp(2 * (last - *first_at_), kLeastBetweenQuietSaves, most);
  };
  const bool is_fresh_trouble =
      circumstances.worst == Severity::kCritical && news_at_ && now - *news_at_ < kTroubleSavedInHasteFor;
  const Nanos wait = has_moved_ || is_fresh_trouble ? kBetweenHastySaves
                     : has_trouble                  ? quiet_wait(saved_at_, kBetweenSavesInTrouble)
                                                    : quiet_wait(saved_at_, kMostBetweenQuietSaves);
  const bool is_forced = std::exchange(is_forced_, false) || has_news;
  if (!is_forced && now - saved_at_ < wait) return Due::kNothing;
  saved_at_ = now;
  if (!std::exchange(has_moved_, false) && !is_forced &&
      now - all_saved_at_ <
          quiet_wait(all_saved_at_, has_trouble ? kBetweenSavesInTrouble : kMostBetweenQuietStates))
    return Due::kHistory;
  all_saved_at_ = now;
  return Due::kAll;
}

}  // namespace jvmpulse
