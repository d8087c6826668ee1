#include <utility>

#include "exporter/replay/formats/chart_rows.h"
#include "exporter/replay/replay_output.h"
#include "exporter/replay/summary/comparison.h"
#include "exporter/replay/summary/log_story.h"
#include "exporter/replay/summary/summary_json.h"
#include "exporter/views/status/page.h"

namespace jvmpulse {
namespace {

StatusJson span_json(const AxisSpan& span) {
  return {{"from", json_moment(span.from)},   {"to", json_moment(span.to)},
          {"shift", json_moment(span.shift)}, {"clock", name_of(span.clock)},
          {"starts_jvm", span.starts_jvm},    {"max_heap_bytes", json_exact(span.max_heap_bytes)}};
}

// Each moment that a sentence may name, with its place: the page makes a link of it.
StatusJson places_json(const RunSummary& run, const std::vector<LogMoment>& moments) {
  StatusJson places = StatusJson::object();
  for (const LogMoment& moment : moments) {
    if (const auto at = run.digest.axis.place_of(moment)) places[run.moment(moment)] = json_moment(*at);
  }
  return places;
}

StatusJson marks_json(const LogAxis& axis, const std::vector<LogStretch>& stretches) {
  StatusJson marks = StatusJson::array();
  for (const auto& [first, last] : stretches) {
    const auto at = axis.place_of(first);
    const auto until = axis.place_of(last);
    if (at && until) marks.push_back({{"at", json_moment(*at)}, {"until", json_moment(*until)}});
  }
  return marks;
}

void place_findings(const RunSummary& run, StatusJson& findings) {
  std::size_t index = 0;
  for (const DatedFinding& dated : dated_findings(run)) {
    StatusJson& json = findings[index++];
    json["times"] = marks_json(run.digest.axis, dated.times);
    json["worst"] =
        marks_json(run.digest.axis, dated.worst ? std::vector{*dated.worst} : std::vector<LogStretch>());
    json["places"] = places_json(run, dated.named);
  }
}

// The report's page, followed by three elements of data for each log and one for the whole. The page parses a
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

  void note_cuts(const WindowCuts& cuts) override { digest_.expect(cuts); }

  void tick(const std::string& /*name*/, const GcLogBatch& batch, const Figures& figures) override {
    rows_.add(digest_.add(batch, figures), digest_, figures);
  }

  void end_log(TargetSnapshot target, const GcLogInfo& info) override {
    const RunSummary run{target.identity.name, info, digest_, target.collected.figures, files_};
    StatusJson json = summary_json(run);
    for (std::size_t rank = 0; rank < digest_.worst.size(); ++rank)
      json["worst_pauses"][rank]["at"] = json_moment(digest_.worst[rank].at);
    place_findings(run, json["findings"]);
    json["leading_notes"] = leading_notes(run);
    json["notes"] = run.notes();
    json["places"] = places_json(run, moments_in_notes(run));
    json["description"] = run.description();
    json["why_no_pauses"] = json_text(run.why_no_pauses());
    json["forecasts"] = table_json(run.forecasts());
    json["spans"] = json_array_of(digest_.axis.spans(), span_json);
    write_data("log", json);
    write_data("rows", rows_.json());
    out_ << R"(<script type="application/json" class="every-pause">[)" << rows_.every_pause()
         << "]</script>\n";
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
