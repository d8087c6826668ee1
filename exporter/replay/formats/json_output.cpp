#include <utility>

#include "exporter/replay/replay_output.h"
#include "exporter/replay/summary/summary_json.h"

namespace jvmpulse {
namespace {

// One document with the summary of each log.
class JsonOutput final : public ReplayOutput {
 public:
  explicit JsonOutput(std::ostream& out) : out_(out) {}

  void note_files(const std::vector<std::string>& paths) override { files_ = paths; }

  void note_cuts(const WindowCuts& cuts) override { digest_.expect(cuts); }

  void tick(const std::string& /*name*/, const GcLogBatch& batch, const Figures& figures) override {
    digest_.add(batch, figures);
  }

  void end_log(TargetSnapshot target, const GcLogInfo& info) override {
    json_["logs"].push_back(
        summary_json({target.identity.name, info, digest_, target.collected.figures, files_}));
    digest_ = {};
  }

  void note_crash_file(const std::string& name, const CrashFileSummary& remains) override {
    json_["endings"].push_back(crash_file_json(name, remains));
  }

  void note_problem(const std::string& message) override { json_["problems"].push_back(message); }

  void end_replay() override {
    out_ << json_.dump(2, ' ', false, StatusJson::error_handler_t::replace) << '\n';
  }

 private:
  std::ostream& out_;
  std::vector<std::string> files_;
  LogDigest digest_;
  StatusJson json_{
      {"logs", StatusJson::array()}, {"endings", StatusJson::array()}, {"problems", StatusJson::array()}};
};

}  // namespace

std::unique_ptr<ReplayOutput> make_json_output(std::ostream& out) {
  return std::make_unique<JsonOutput>(out);
}

}  // namespace jvmpulse
