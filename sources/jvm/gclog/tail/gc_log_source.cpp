#include "sources/jvm/gclog/tail/gc_log_source.h"

namespace jvmpulse {
namespace {

constexpr int kTicksToAwaitGivenLog = 3;

void follow(std::optional<FollowedLog>& followed, const LocatedLog& log) {
  if (followed) return followed->turn_to(log);
  followed.emplace(log);
}

// Not that the log is out of our sight, or yet to be opened.
bool says_there_is_no_file(const Problem& problem) {
  return problem.reason == Reason::kNoGcLog || problem.reason == Reason::kGcLogOnStdout ||
         problem.reason == Reason::kGcLogIsPipe;
}

}  // namespace

Result<GcLogBatch> GcLogSource::read() {
  auto batch = read_news();
  was_readable_ = static_cast<bool>(batch);
  if (!probed_) return batch;
  // A failure shows at the next read, so that nothing is lost.
  GcLogBatch whole = *std::exchange(probed_, std::nullopt);
  if (batch) whole.append(std::move(*batch));
  given_->gives_pauses = batch && !whole.pauses.empty();
  return whole;
}

bool GcLogSource::probe() {
  if (!was_readable_) return false;
  auto batch = read();
  if (!batch) return true;
  probed_ = std::move(*batch);
  const auto is_full = [](const GcPause& pause) { return pause.kind == PauseKind::kFull; };
  return !was_readable_ || probed_->bytes_behind > 0 || !probed_->stalls.empty() ||
         !probed_->out_of_memory.empty() || std::ranges::any_of(probed_->pauses, is_full);
}

Result<GcLogBatch> GcLogSource::read_news() {
  if (process_ && !search_) search_.emplace(process_);
  if (const auto logs = given_->take()) take_given(*logs);
  if (search_) search(*search_);
  if (!pauses_ && !trace_) return explain_absence();

  auto batch = read_logs();
  given_->gives_pauses = batch && !batch->pauses.empty();
  is_silent_ = !batch || (batch->pauses.empty() && batch->bytes_behind == 0);
  if (!batch) return process_ ? explain_refusal(*process_, batch.problem()) : batch.problem();
  batch->caught_up = was_caught_up_ = was_caught_up_ || batch->caught_up;
  batch->is_whole |= ticks_without_log_ > kTicksToAwaitGivenLog;
  if (search_ && !batch->pauses.empty()) search_->note_pauses();
  if (search_) batch->detail_remedy = search_->advice();
  return batch;
}

void GcLogSource::take_given(const TargetLogs& logs) {
  // The same log is given at every tick, also after the JVM has left it.
  const bool is_new = logs.pauses && !(given_files_ && given_files_->folder == logs.pauses->files.folder &&
                                       given_files_->names == logs.pauses->files.names);
  if (is_new) {
    given_files_ = logs.pauses->files;
    follow(pauses_, *logs.pauses);
  }
  if (logs.trace) follow(trace_, *logs.trace);
  given_problem_.reset();
  if (!logs.pauses && !logs.pauses.failed_with(Reason::kNotRead)) given_problem_ = logs.pauses.problem();
}

void GcLogSource::search(LogSearch& search) {
  if (pauses_ && is_silent_) {
    if (const auto log = search.for_successor(*pauses_)) pauses_->turn_to(*log);
  }
  if (pauses_ && (trace_ || !may_have_trace_)) return;
  const auto logs = search.for_missing();
  if (!logs) return;
  if (!pauses_ && logs->pauses) pauses_.emplace(*logs->pauses);
  if (!trace_ && logs->trace) trace_.emplace(*logs->trace);
  if (!logs->pauses) own_problem_ = logs->pauses.problem();
  may_have_trace_ = !logs->trace.failed_with(Reason::kNotRead);
}

Result<GcLogBatch> GcLogSource::read_logs() {
  if (!pauses_) return trace_->read();
  auto batch = pauses_->read();
  if (!batch || !trace_) return batch;
  if (auto traced = trace_->read()) {
    batch->scavenges = std::move(traced->scavenges);
    batch->losses += traced->losses;
    batch->bytes_behind += traced->bytes_behind;
  }
  return batch;
}

Problem GcLogSource::explain_absence() {
  if (given_problem_) return *given_problem_;
  Problem problem = own_problem_;
  if (!search_ || !says_there_is_no_file(problem)) return problem;
  // A target that has done without a log does not wait for the backlog of one that comes later.
  if (!was_caught_up_) was_caught_up_ = ++ticks_without_log_ > kTicksToAwaitGivenLog;
  const std::string& advice = search_->advice();
  if (!advice.empty())
    problem.remedy += (problem.remedy.empty() ? "" : " Or give the JVM a log of its own. ") + advice;
  return problem;
}

}  // namespace jvmpulse
