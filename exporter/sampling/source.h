#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "base/slow_lane.h"
#include "collectors/plugin.h"
#include "exporter/sampling/watchdog/guarded_read.h"
#include "sources/hotspot/perf_region.h"
#include "sources/jvm/gclog/locate/log_slot.h"
#include "sources/jvm/hsperfdata/counter_store.h"
#include "sources/linux/proc/cpu_clock.h"
#include "sources/linux/threads/ran_threads.h"

namespace jvmpulse {

// What the sources of one target are made from.
struct SourceTarget {
  std::shared_ptr<const Host> host;
  std::shared_ptr<const Process> process;  // null for a target that is only a log
  std::shared_ptr<LogSlot> logs;
  std::shared_ptr<CpuClock> cpu_clock;
  std::shared_ptr<RanThreads> ran_threads;
  std::shared_ptr<TaskGroup> tasks;
  std::shared_ptr<HotSpotHandle> hotspot;
  OpenCounterStore counters_in_memory = perf_region_through(hotspot);
};

// For the tasks of a target. One that is only a log has no process, and never ends.
inline TaskGroup::IsAlive liveness_of(std::shared_ptr<const Process> process) {
  if (!process) return {};
  return [process = std::move(process)] { return !process->read_stat().failed_with(Reason::kProcessGone); };
}

// What a source describes, which says when it is read and when it starts afresh.
enum class Subject {
  kMachine,  // read once for all targets
  kProcess,  // goes on when the process becomes another program, as a launcher becomes a JVM
  kProgram,
  kLog,  // as kProgram, but it needs no process
};

// One target's instance of a source.
class RunningSource {
 public:
  virtual ~RunningSource() = default;
  virtual void schedule(const Settings& settings, std::vector<Job>& jobs) = 0;
  // After the watchdog has run the jobs. Returns how the read went.
  virtual State take_into(Facts& facts) = 0;
  // The same two for a beat on which its target rests. The second answers whether that rest must end.
  virtual void schedule_probe(std::vector<Job>& jobs) = 0;
  virtual bool take_probe() = 0;
  virtual Nanos cost() const = 0;
  // Between ticks. Passes on a collector's request for this source's fact.
  virtual void request() = 0;
};

// A row of the table of sources.
struct Source {
  FactId fact;
  std::string_view title;  // for `check`
  Subject subject;
  std::function<std::unique_ptr<RunningSource>(const SourceTarget&)> start;
  // For one that must be asked for: why it stays unread under these settings.
  std::optional<Problem> (*withheld)(const Settings&) = nullptr;
  std::function<void(Facts&, const Problem&)> set_problem;
};

// How a read went. A fact that has more to say of that overloads this.
template <typename Fact>
State state_of_reading(const Fact& /*fact*/) {
  return State::ok();
}
inline State state_of_reading(const CpuLimits& limits) {
  return limits.cgroup ? State::ok() : limits.cgroup.problem();
}
inline State state_of_reading(const GcLogBatch& log) { return Problem{Reason::kNone, log.path}; }
inline State state_of_reading(const OutputReading& output) { return Problem{Reason::kNone, output.path}; }

template <typename Reader, typename Fact>
class GuardedSource final : public RunningSource {
 public:
  template <typename... Arguments>
  explicit GuardedSource(Result<Fact> Facts::*fact, const Arguments&... arguments)
      : fact_(fact), read_(arguments...) {}

  void schedule(const Settings& settings, std::vector<Job>& jobs) override {
    const ReadMemory memory = settings.read_memory ? ReadMemory::kYes : ReadMemory::kNo;
    if constexpr (requires(Reader reader) { reader.read(memory); }) {
      read_.schedule(jobs, [memory](Reader& reader) { return reader.read(memory); });
    } else {
      read_.schedule(jobs);
    }
  }
  State take_into(Facts& facts) override {
    const Result<Fact>& taken = facts.*fact_ = read_.take();
    pass_on_request();
    return taken ? state_of_reading(*taken) : taken.problem();
  }
  void schedule_probe(std::vector<Job>& jobs) override {
    if constexpr (requires(Reader reader) { reader.probe(); }) read_.schedule_probe(jobs);
  }
  bool take_probe() override { return read_.take_probe(); }
  Nanos cost() const override { return read_.cost(); }
  void request() override {
    is_requested_ = true;
    pass_on_request();
  }

 private:
  // A request waits for a read that hangs, and for a system that has no thread to spare.
  void pass_on_request() {
    if constexpr (requires(Reader reader) { reader.request(); }) {
      Reader* const reader = is_requested_ ? read_.idle_reader() : nullptr;
      if (reader == nullptr) return;
      try {
        reader->request();
        is_requested_ = false;
      } catch (const std::system_error&) {
        is_requested_ = true;
      }
    }
  }

  bool is_requested_ = false;
  Result<Fact> Facts::*fact_;
  GuardedRead<Reader, Fact> read_;
};

// A `Reader` is constructed from these `parts` of its target, and its read() fills `fact`. One that
// has long work to offer also has request(), which starts a task and does no I/O itself. One with
// something that must not be missed while the target rests has a cheap probe(), which is true on a change.
template <typename Reader, typename Fact, typename... Parts>
Source source_of(Result<Fact> Facts::*fact, std::string_view title, Subject subject,
                 Parts SourceTarget::*... parts) {
  return {.fact = fact,
          .title = title,
          .subject = subject,
          .start =
              [=](const SourceTarget& target) {
                return std::make_unique<GuardedSource<Reader, Fact>>(fact, target.*parts...);
              },
          .set_problem = [=](Facts& facts, const Problem& problem) { facts.*fact = problem; }};
}

inline Source unless_withheld(Source source, std::optional<Problem> (*withheld)(const Settings&)) {
  source.withheld = withheld;
  return source;
}

}  // namespace jvmpulse
