#include "collectors/sources/gclog/tail/gc_log_source.h"

#include "collectors/sources/gclog/locate/own_logs.h"

namespace jvmpulse {
namespace {

void switch_to(std::optional<FollowedLog>& followed, const Result<LocatedLog>& log) {
  if (log && !(followed && followed->follows(*log))) followed.emplace(*log);
}

}  // namespace

Result<GcLogBatch> GcLogSource::read() {
  if (const auto logs = given_->take()) take_given(*logs);
  if (process_ && (!pauses_ || (may_have_trace_ && !trace_)) && search_.due()) search();
  if (!pauses_ && !trace_) return given_problem_.value_or(own_problem_);
  if (!pauses_) return trace_->read();

  auto batch = pauses_->read();
  if (!batch && process_) return explain_refusal(*process_, batch.problem());
  if (!batch || !trace_) return batch;
  if (auto traced = trace_->read()) {
    batch->scavenges = std::move(traced->scavenges);
    batch->losses += traced->losses;
    batch->bytes_behind += traced->bytes_behind;
  }
  return batch;
}

void GcLogSource::take_given(const TargetLogs& logs) {
  switch_to(pauses_, logs.pauses);
  switch_to(trace_, logs.trace);
  given_problem_.reset();
  if (!logs.pauses && !logs.pauses.failed_with(Reason::kNotRead)) given_problem_ = logs.pauses.problem();
}

void GcLogSource::search() {
  const TargetLogs logs = find_own_logs(process_);
  if (!pauses_) switch_to(pauses_, logs.pauses);
  if (!trace_) switch_to(trace_, logs.trace);
  if (!logs.pauses) own_problem_ = logs.pauses.problem();
  may_have_trace_ = !logs.trace.failed_with(Reason::kNotRead);
}

}  // namespace jvmpulse
