#include "sources/jvm/crash/exit_source.h"

#include <algorithm>
#include <utility>

#include "sources/jvm/launch/jvm_options.h"

namespace jvmpulse {

ExitSource::Readers::Readers(const Process& process, const std::vector<std::string>& options)
    : from_options{.options = parse_launch_options(options),
                   .runs_command_on_out_of_memory =
                       !last_value_of(options, "-XX:OnOutOfMemoryError=").empty()},
      status(process),
      oom_kills(process),
      output(process) {
  if (process.vm == Vm::kHotSpot) failure_files.emplace(process, options);
}

void ExitSource::note_alive() {
  const bool is_jvm = process_->vm != Vm::kNone;
  if (!readers_)
    readers_ = std::make_unique<Readers>(*process_,
                                         is_jvm ? read_jvm_options(*process_) : std::vector<std::string>());
  last_alive_ = std::exchange(last_noted_, std::chrono::system_clock::now());
  readers_->oom_kills.note_alive();
  if (!is_jvm) return;
  readers_->output.note_alive(*process_);
  readers_->counters.note_alive(*process_);
}

std::optional<ExitEvidence> ExitSource::read_evidence() {
  // A core dump, or the shutdown that follows a heap dump, may take this long.
  constexpr std::chrono::minutes kLongestEnding(1);
  if (!process_->read_stat().failed_with(Reason::kProcessGone)) return std::nullopt;
  if (!readers_) return ExitEvidence();

  ExitEvidence evidence = readers_->from_options;
  evidence.status = readers_->status.status_of(*process_);
  evidence.oom_kill = readers_->oom_kills.verdict();
  evidence.output = readers_->output.signs(process_->own_pid);
  const FileTime since = std::max<FileTime>(started_at(*process_), last_alive_ - kLongestEnding);
  if (readers_->failure_files) readers_->failure_files->add_evidence(since, evidence);
  readers_->counters.add_evidence(since, evidence);
  return evidence;
}

}  // namespace jvmpulse
