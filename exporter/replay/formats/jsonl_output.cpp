#include <fmt/format.h>

#include <iterator>
#include <nlohmann/json.hpp>

#include "exporter/replay/replay_output.h"

namespace jvmpulse {
namespace {

// Lines are formatted directly: a JSON tree for each of millions of pauses would take most of the time.
class JsonlOutput final : public ReplayOutput {
 public:
  explicit JsonlOutput(std::ostream& out) : out_(out) {}

  void tick(const std::string& name, const GcLogBatch& /*batch*/, const Figures& figures) override {
    const std::string target = nlohmann::json(name).dump();
    for (const ReportedPause& pause : figures.gc_forecasts.pauses) {
      line_.clear();
      append(R"({{"kind":"{}","seconds":{:.12g})", name_of(pause.kind), pause.duration.count());
      append_number("expected", pause.forecast.expected);
      append_number("planning", pause.forecast.planning);
      append_number("upper", pause.forecast.upper);
      append(R"(,"cause":{},"evacuation_failed":{})",
             pause.cause.empty() ? "null" : nlohmann::json(pause.cause).dump(), pause.evacuation_failed);
      append_stamp("end_uptime_seconds", pause.end_uptime);
      append_stamp("end_time_seconds", pause.end_time);
      append_number("heap_after_bytes", pause.heap_after);
      append(",\"target\":{}}}\n", target);
      out_ << line_;
    }
  }

 private:
  template <typename... Values>
  void append(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(line_), format, std::forward<Values>(values)...);
  }

  template <typename Number>
  void append_number(std::string_view key, const std::optional<Number>& value) {
    value ? append(R"(,"{}":{})", key, *value) : append(R"(,"{}":null)", key);
  }

  void append_stamp(std::string_view key, std::optional<Seconds> stamp) {
    stamp ? append(R"(,"{}":{:.3f})", key, stamp->count()) : append(R"(,"{}":null)", key);
  }

  std::ostream& out_;
  std::string line_;
};

}  // namespace

std::unique_ptr<ReplayOutput> make_jsonl_output(std::ostream& out) {
  return std::make_unique<JsonlOutput>(out);
}

}  // namespace jvmpulse
