#include "sources/hotspot/stacks/dump_task.h"

#include <chrono>
#include <utility>

#include "sources/hotspot/stacks/dump_reader.h"
#include "sources/hotspot/stacks/socket_peers.h"

namespace jvmpulse {
namespace {

constexpr std::chrono::milliseconds kDumpRest(10);
// At 5 ms each, these are 20 s of work or 40 s of rests.
constexpr int kMostStepsInADump = 4000;

class DumpTask final : public Task {
 public:
  DumpTask(std::shared_ptr<ThreadDumper> dumper, std::shared_ptr<LatestResult<ThreadDump>> result)
      : dumper_(std::move(dumper)), result_(std::move(result)) {}

  NextStep step(const StepBudget& budget) override {
    auto dump = dumper_->step(budget);
    if (!dump) return dumper_->next_step();
    const std::chrono::nanoseconds at = *dump ? (*dump)->at : steady_now();
    result_->post({std::move(*dump), at});
    return NextStep::none();
  }

 private:
  std::shared_ptr<ThreadDumper> dumper_;
  std::shared_ptr<LatestResult<ThreadDump>> result_;
};

}  // namespace

struct ThreadDumper::Parts {
  Parts(std::shared_ptr<const Process> its_process, std::shared_ptr<HotSpotHandle> its_handle,
        DumpDetail its_detail)
      : process(std::move(its_process)), handle(std::move(its_handle)), detail(its_detail), kernel(process) {}

  std::optional<Problem> open();
  Result<std::optional<ThreadDump>> advance(const StepBudget& budget);

  std::shared_ptr<const Process> process;
  std::shared_ptr<HotSpotHandle> handle;
  DumpDetail detail;
  hotspot::ProcfsThreads kernel;
  std::shared_ptr<const hotspot::HotSpotJvm> jvm;
  std::unique_ptr<hotspot::DumpReader> reader;

  int steps = 0;  // of the dump under way
  std::chrono::nanoseconds cost{};
  std::optional<ThreadDump> dump;  // while it lacks only its peers
  hotspot::SocketPeers peers;
};

std::optional<Problem> ThreadDumper::Parts::open() {
  auto opened = handle->open(*process);
  if (!opened) return opened.problem();
  if (*opened != jvm || !reader) {
    jvm = *opened;
    reader.reset();
    auto made = hotspot::attempt([&] { return std::make_unique<hotspot::DumpReader>(jvm, kernel, detail); });
    if (!made) return made.problem();
    reader = std::move(*made);
  }
  jvm->classes().expire(process->host->now());
  kernel.begin_tick();
  reader->start_over();
  dump.reset();
  peers = {};
  return std::nullopt;
}

Result<std::optional<ThreadDump>> ThreadDumper::Parts::advance(const StepBudget& budget) {
  if (const auto problem = steps == 0 ? open() : std::nullopt) return *problem;
  if (++steps > kMostStepsInADump) return Problem{Reason::kTooLarge, "a dump would take over 20 s of work"};
  if (!dump) {
    auto read = hotspot::attempt([&] { return reader->step([&] { return budget.is_spent(); }); });
    if (!jvm->memory().is_still_the_jvm()) return Problem{.reason = Reason::kProcessGone};
    if (!read || !*read) return read;
    dump = std::move(*read);
    dump->at = process->host->now();
  }
  if (detail == DumpDetail::kFull && !peers.step(*process, jvm->memory(), *dump, budget)) {
    return std::optional<ThreadDump>();
  }
  return std::exchange(dump, std::nullopt);
}

ThreadDumper::ThreadDumper(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> handle,
                           DumpDetail detail)
    : parts_(std::make_unique<Parts>(std::move(process), std::move(handle), detail)) {}

ThreadDumper::~ThreadDumper() = default;

std::optional<Result<ThreadDump>> ThreadDumper::step(const StepBudget& budget) {
  const std::chrono::nanoseconds began = own_thread_cpu();
  auto dump = parts_->advance(budget);
  parts_->cost += own_thread_cpu() - began;
  if (dump && !*dump) return std::nullopt;
  parts_->steps = 0;
  const std::chrono::nanoseconds cost = std::exchange(parts_->cost, {});
  if (dump) (*dump)->cost = cost;
  return dump ? Result<ThreadDump>(std::move(**dump)) : dump.problem();
}

NextStep ThreadDumper::next_step() const {
  return parts_->reader && parts_->reader->rests() ? NextStep::after(kDumpRest) : NextStep::in_turn();
}

std::unique_ptr<Task> make_dump_task(std::shared_ptr<const Process> process,
                                     std::shared_ptr<HotSpotHandle> handle,
                                     std::shared_ptr<LatestResult<ThreadDump>> result) {
  return make_dump_task(std::make_shared<ThreadDumper>(std::move(process), std::move(handle)),
                        std::move(result));
}

std::unique_ptr<Task> make_dump_task(std::shared_ptr<ThreadDumper> dumper,
                                     std::shared_ptr<LatestResult<ThreadDump>> result) {
  return std::make_unique<DumpTask>(std::move(dumper), std::move(result));
}

}  // namespace jvmpulse
