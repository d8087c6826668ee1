#include "exporter/sampling/target_sources.h"

namespace jvmpulse {
namespace {

// A source that is needed again starts afresh, as its collector does.
template <typename Guarded, typename... Arguments>
void schedule_if(bool needed, std::optional<Guarded>& source, std::vector<Job>& jobs,
                 const Arguments&... arguments) {
  if (!needed) return source.reset();
  if (!source) source.emplace(arguments...);
  source->schedule(jobs);
}

}  // namespace

void TargetSources::schedule(const FoundTarget& target, const CollectorSet& collectors,
                             std::vector<Job>& jobs) {
  if (const auto& process = target.process) {
    schedule_if(collectors.needs(Source::kThreads), threads_, jobs, process, cpu_clock_);
    schedule_if(true, process_, jobs, process, cpu_clock_);  // it also tells when the process has ended
    schedule_if(collectors.needs(Source::kLimits), limits_, jobs, process);
    schedule_if(collectors.needs(Source::kJvmStats), jvm_stats_, jobs, process);
  }
  schedule_if(collectors.needs(Source::kGcLog), gc_log_, jobs, target.process, target.logs);
}

void TargetSources::take_into(Facts& facts) {
  if (process_) facts.process = process_->take();
  if (threads_) facts.threads = threads_->take();
  if (limits_) facts.limits = limits_->take();
  if (jvm_stats_) facts.jvm_stats = jvm_stats_->take();
  if (gc_log_) facts.gc_log = gc_log_->take();
}

void TargetSources::forget_program() {
  limits_.reset();
  jvm_stats_.reset();
  gc_log_.reset();
}

Nanos TargetSources::cost_of(Source source) const {
  const auto cost = [](const auto& read) { return read ? read->cost() : Nanos{}; };
  switch (source) {
    case Source::kProcess:
      return cost(process_);
    case Source::kThreads:
      return cost(threads_);
    case Source::kLimits:
      return cost(limits_);
    case Source::kJvmStats:
      return cost(jvm_stats_);
    case Source::kGcLog:
      return cost(gc_log_);
    case Source::kMachine:
      break;  // read once for all targets
  }
  return {};
}

}  // namespace jvmpulse
