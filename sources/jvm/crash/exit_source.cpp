#include "sources/jvm/crash/exit_source.h"

#include <algorithm>
#include <utility>

#include "sources/jvm/launch/jvm_options.h"

namespace jvmpulse {

ExitSource::Post::Post(const Process& process, const std::vector<std::string>& options)
    : from_options{.exits_on_out_of_memory = is_switched_on(options, "ExitOnOutOfMemoryError", false),
                   .runs_command_on_out_of_memory =
                       !last_value_of(options, "-XX:OnOutOfMemoryError=").empty()},
      status(process),
      oom_kills(process),
      error_output(process) {
  if (process.vm == Vm::kHotSpot) failure_files.emplace(process, options);
}

void ExitSource::note_alive() {
  const bool is_jvm = process_->vm != Vm::kNone;
  if (!post_)
    post_ =
        std::make_unique<Post>(*process_, is_jvm ? read_jvm_options(*process_) : std::vector<std::string>());
  last_alive_ = std::exchange(last_noted_, std::chrono::system_clock::now());
  post_->oom_kills.note_alive();
  if (!is_jvm) return;
  post_->error_output.note_alive(process_->host->now());
  post_->counters.note_alive(*process_);
}

std::optional<ExitEvidence> ExitSource::read_evidence() {
  // A core dump, or the shutdown that follows a heap dump, may take this long.
  constexpr std::chrono::minutes kLongestEnding(1);
  if (!process_->read_stat().failed_with(Reason::kProcessGone)) return std::nullopt;
  if (!post_) return ExitEvidence();

  ExitEvidence evidence = post_->from_options;
  evidence.status = post_->status.status_of(*process_);
  evidence.oom_kill = post_->oom_kills.verdict();
  evidence.printed_out_of_memory = post_->error_output.names_out_of_memory_error();
  const FileTime since = std::max<FileTime>(started_at(*process_), last_alive_ - kLongestEnding);
  if (post_->failure_files) post_->failure_files->add_evidence(since, evidence);
  post_->counters.add_evidence(since, evidence);
  return evidence;
}

}  // namespace jvmpulse
