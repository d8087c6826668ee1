#include "sources/hotspot/trace/trace_task.h"

#include <chrono>
#include <new>
#include <optional>
#include <utility>

#include "sources/hotspot/trace/heap_trace_source.h"
#include "sources/hotspot/trace/trace_run.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {
namespace {

// A build without optimisation, or with a sanitizer, is several times slower. It gets the time for the same
// work.
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
constexpr std::chrono::milliseconds kTraceCpuLimit(2900);
#else
constexpr std::chrono::milliseconds kTraceCpuLimit(15'000);
#endif
constexpr std::chrono::milliseconds kTraceRest(10);
constexpr std::chrono::milliseconds kSwapCheckPeriod(200);

class HeapTraceTask final : public Task {
 public:
  HeapTraceTask(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> handle)
      : process_(std::move(process)), handle_(std::move(handle)) {}

  NextStep step(const StepBudget& budget) override {
    const std::chrono::nanoseconds cpu_before = own_thread_cpu();
    auto outcome = advance(budget);
    if (outcome && !*outcome)
      return run_->rests() ? NextStep::after(steady_now() - step_began_ + kTraceRest) : NextStep::in_turn();
    run_.reset();
    const std::chrono::nanoseconds now = process_->host->now();
    if (!outcome) {
      handle_->traces().latest.post({outcome.problem(), now});
      return NextStep::none();
    }
    HeapTrace& trace = **outcome;
    trace.began = began_;
    trace.at = now;
    trace.cost = budget.cpu_used + own_thread_cpu() - cpu_before;
    const double coverage = trace.coverage;
    handle_->traces().latest.post({std::move(trace), now, coverage});
    return NextStep::none();
  }

 private:
  std::optional<Problem> open() {
    auto jvm = handle_->open(*process_);
    if (!jvm) return jvm.problem();
    jvm_ = *jvm;
    auto pagemap = process_->directory.open_kernel_file("pagemap");
    // A kernel may be built without it. That matters only where pages are in swap, or under ZGC.
    if (!pagemap && (has_swap() || jvm_->flags().is_on("UseZGC")))
      return explain_refusal(*process_, pagemap.problem());
    memory_.emplace(jvm_->memory(), pagemap ? std::optional(std::move(*pagemap)) : std::nullopt);
    run_.emplace(*jvm_, *memory_, kTraceCpuLimit);
    began_ = step_began_;
    return std::nullopt;
  }

  bool has_swap() {
    if (step_began_ >= next_swap_check_) {
      const auto status = process_->directory.read_kernel_file("status");
      has_swap_ = status && parse_kibibytes(*status, "VmSwap:").value_or(0) > 0;
      next_swap_check_ = step_began_ + kSwapCheckPeriod;
    }
    return has_swap_;
  }

  // Empty while it goes on.
  Result<std::optional<HeapTrace>> advance(const StepBudget& budget) {
    step_began_ = steady_now();
    if (const auto problem = run_ ? std::nullopt : open()) return *problem;
    if (step_began_ - began_ > HeapTraceSource::kLongestTrace) {
      return Problem{run_->rests() ? Reason::kObjectsMoving : Reason::kTraceOverBudget,
                     "the trace was not done in two minutes"};
    }
    memory_->begin_step(has_swap());
    try {
      auto trace =
          hotspot::attempt([&] { return run_->step([&] { return budget.is_spent(); }, budget.cpu_used); });
      if (!jvm_->memory().is_still_the_jvm()) return Problem{.reason = Reason::kProcessGone};
      if (!trace && memory_->has_refused()) return Problem{Reason::kHeapSwapped, trace.problem().detail};
      return trace;
    } catch (const std::bad_alloc&) {
      return Problem{Reason::kTraceOverBudget, "there is no memory for a trace"};
    }
  }

  std::shared_ptr<const Process> process_;
  std::shared_ptr<HotSpotHandle> handle_;
  std::shared_ptr<const hotspot::HotSpotJvm> jvm_;
  std::optional<hotspot::trace::UnswappedMemory> memory_;
  std::optional<hotspot::trace::TraceRun> run_;
  std::chrono::nanoseconds began_{}, step_began_{}, next_swap_check_{};
  bool has_swap_ = false;
};

}  // namespace

std::unique_ptr<Task> make_trace_task(std::shared_ptr<const Process> process,
                                      std::shared_ptr<HotSpotHandle> handle) {
  return std::make_unique<HeapTraceTask>(std::move(process), std::move(handle));
}

}  // namespace jvmpulse
