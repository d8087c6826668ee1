#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jvmpulse {

// The charts' history for a stretch of time, oldest first. Times are seconds since the Unix epoch. What is
// unknown is NaN.
struct RecordedHistory {
  // One value for each of `times`.
  struct Gauge {
    std::vector<float> mean;
    std::vector<float> peak;
  };

  // The pauses that ended in one step, shown by the longest of them.
  struct Pauses {
    double at = 0;  // when the longest ended
    float seconds = 0;
    float total_seconds = 0;  // of all
    float upper = 0;          // the longest's bound, as forecast before it was seen
    float heap_after = 0;     // the lowest of the step
    float highest_heap_after = 0;
    std::uint32_t count = 1;
    std::string kind;
    std::string cause;
  };

  bool empty() const { return times.empty() && pauses.empty(); }

  double step = 0;  // the longest; recent parts, and those before an incident, may have shorter ones
  std::vector<double> times;           // of each step's last sample; a time that was not watched has none
  std::vector<std::uint32_t> samples;  // in each step
  std::map<std::string, Gauge, std::less<>> gauges;  // by the keys of kChartedGauges, past ones included
  std::vector<Pauses> pauses;
};

// As the record stores it: times to the millisecond, and values to four digits.
std::string encode_history(RecordedHistory history);
// Empty if it is damaged.
std::optional<RecordedHistory> decode_history(std::string_view bytes);

// In the form of the status page's `history`, where `gauges` has the means. It adds `peaks`, with the same
// columns but for `time`, and the column `total_seconds` to `pauses`.
nlohmann::ordered_json recorded_history_json(const RecordedHistory& history);

}  // namespace jvmpulse
