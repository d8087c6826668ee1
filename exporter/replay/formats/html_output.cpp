#include <utility>

#include "exporter/replay/formats/chart_rows.h"
#include "exporter/replay/replay_output.h"
#include "exporter/replay/summary/comparison.h"
#include "exporter/replay/summary/summary_json.h"
#include "exporter/views/status/page.h"

namespace jvmpulse {
namespace {

StatusJson span_json(const AxisSpan& span) {
  return {{"from", json_moment(span.from)},   {"to", json_moment(span.to)},
          {"shift", json_moment(span.shift)}, {"clock", name_of(span.clock)},
          {"starts_jvm", span.starts_jvm},    {"max_heap_bytes", json_exact(span.max_heap_bytes)}};
}

// The report's page, followed by two elements of data for each log and one for the whole. The page parses a
// log's rows only when it shows them.
class HtmlOutput final : public ReplayOutput {
 public:
  explicit HtmlOutput(std::ostream& out) : out_(out) { out_ << report_page_html(); }

  void note_window(const std::string& sentence) override { whole_["window"] = sentence; }
  void note_crash_file(const std::string& name, const CrashFileSummary& remains) override {
    whole_["endings"].push_back(crash_file_json(name, remains));
  }

  void note_problem(const std::string& message) override { whole_["problems"].push_back(message); }

  void note_files(const std::vector<std::string>& paths) override { files_ = paths; }

  void tick(const std::string& /*name*/, const GcLogBatch& batch, const Figures& figures) override {
    rows_.add(digest_.add(batch, figures), digest_, figures);
  }

  void end_log(TargetSnapshot target, const GcLogInfo& info) override {
    const RunSummary run{target.identity.name, info, digest_, target.collected.figures, files_};
    StatusJson json = summary_json(run);
    for (std::size_t rank = 0; rank < digest_.worst.size(); ++rank)
      json["worst_pauses"][rank]["at"] = json_moment(digest_.worst[rank].at);
    json["description"] = run.description();
    json["why_no_pauses"] = json_text(run.why_no_pauses());
    json["forecasts"] = table_json(run.forecasts());
    json["spans"] = json_array_of(digest_.axis.spans(), span_json);
    write_data("log", json);
    write_data("rows", rows_.json());
    comparison_.add(run);
    digest_ = {};
    rows_ = ChartRows();
  }

  void end_replay() override {
    whole_["comparison"] = table_json(comparison_.table());
    write_data("whole", whole_);
  }

 private:
  void write_data(std::string_view part, const StatusJson& json) {
    out_ << R"(<script type="application/json" class=")" << part << R"(">)" << serialize_status(json)
         << "</script>\n";
  }

  std::ostream& out_;
  std::vector<std::string> files_;
  LogDigest digest_;
  ChartRows rows_;
  Comparison comparison_;
  StatusJson whole_{{"endings", StatusJson::array()}, {"problems", StatusJson::array()}};
};

}  // namespace

std::unique_ptr<ReplayOutput> make_html_output(std::ostream& out) {
  return std::make_unique<HtmlOutput>(out);
}

}  // namespace jvmpulse
