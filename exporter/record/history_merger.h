#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exporter/record/recorded_history.h"

namespace jvmpulse {

// Gathers samples, or histories, in any order into steps of one length. Peaks, the longest pause and the time
// spent in pauses survive.
class HistoryMerger {
 public:
  explicit HistoryMerger(double step) : step_(step), longest_step_(step) {}

  // `values` go with `keys`, which are the same each time, and are NaN if unknown.
  void add_sample(double time, const std::vector<std::string_view>& keys, const std::vector<float>& values);
  void add(const RecordedHistory::Pauses& pauses);
  // The part of it from `since` to `until`.
  void add(const RecordedHistory& history, double since, double until);

  RecordedHistory merged() const;

 private:
  struct Cell {
    void add(float mean_of_more, float peak_of_more, std::uint32_t more);

    float mean = 0;
    float peak = 0;
    std::uint32_t samples = 0;
  };
  struct Step {
    double time = 0;
    std::uint32_t samples = 0;
    std::vector<Cell> cells;  // as keys_, of which it may lack the last
  };

  std::size_t column_of(std::string_view key);
  std::int64_t number_of(double time) const;
  Step& count_in_step(double time, std::uint32_t samples);

  double step_;
  double longest_step_;
  std::vector<std::string> keys_;
  std::map<std::int64_t, Step> steps_;
  std::map<std::int64_t, RecordedHistory::Pauses> pauses_;
};

}  // namespace jvmpulse
