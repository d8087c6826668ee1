#include "sources/jvm/gclog/tail/log_search.h"

#include <utility>

#include "sources/jvm/gclog/locate/log_advice.h"

namespace jvmpulse {

LogSearch::LogSearch(const std::shared_ptr<const Process>& process)
    : process_(process),
      finder_(process),
      missing_(process->host->now()),
      silence_(process->host->now()),
      last_news_(process->host->now()) {}

std::optional<TargetLogs> LogSearch::for_missing() {
  return missing_.due(process_->host->now()) ? std::optional(finder_.find()) : std::nullopt;
}

std::optional<LocatedLog> LogSearch::for_successor(const FollowedLog& silent) {
  const std::chrono::nanoseconds now = process_->host->now();
  // That a JVM has closed its own file is cheap to see. Of any other log, only long silence tells.
  const auto file = silent.open_file();
  const bool was_held = silent.located().open_file && !silent.located().is_output();
  const bool is_due = was_held ? silence_.due(now) && (!file || finder_.has_closed(*file))
                               : now >= last_news_ + Backoff::kLongestWait;
  if (!is_due) return std::nullopt;
  last_news_ = now;
  TargetLogs logs = finder_.find();
  if (!logs.pauses || !logs.pauses->open_file || logs.pauses->is_output()) return std::nullopt;
  return std::move(*logs.pauses);
}

void LogSearch::note_pauses() {
  last_news_ = process_->host->now();
  silence_ = Backoff(last_news_);
}

const std::string& LogSearch::advice() {
  if (has_sought_advice_) return advice_;
  const Result<std::string> advice = advise_on_log(*process_, finder_.options());
  has_sought_advice_ = !advice.failed_with(Reason::kJvmStarting);
  if (advice) advice_ = *advice;
  return advice_;
}

}  // namespace jvmpulse
