#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>

#include "sources/hotspot/trace/trace_summary.h"
#include "sources/hotspot/trace/unswapped_memory.h"
#include "sources/hotspot/trace/zgc_pages.h"

namespace jvmpulse::hotspot::trace {

// One trace of one heap from start to end, with the attempts that it takes.
class TraceRun {
 public:
  using Time = std::chrono::nanoseconds;

  // It does no reading yet. `cpu_limit` is for all of its steps together.
  TraceRun(const HotSpotJvm& jvm, const UnswappedMemory& memory, Time cpu_limit);

  // Empty until it is complete. Throws the Misread that stands in its way.
  std::optional<HeapTrace> step(const std::function<bool()>& is_spent, Time cpu_used);
  // After a step that gave nothing: the JVM is collecting.
  bool rests() const { return rests_; }

 private:
  enum class Stage { kOpening, kListing, kNamingLoaders, kTracing, kCounting, kSummarising, kDone };
  struct Outcome {
    explicit Outcome(std::unique_ptr<TracedPaths> traced) : paths(std::move(traced)), estimates(*paths) {}

    std::unique_ptr<TracedPaths> paths;
    Estimates estimates;
  };

  void advance(const std::function<bool()>& is_spent);
  void open();
  void name_loaders();
  void begin_attempt();
  void trace(const std::function<bool()>& is_spent);
  void give_up_attempt(const Misread& misread);
  std::optional<std::uint32_t> finer_quota() const;
  void begin_census();
  void survey_for_census();
  void count();
  std::uint64_t used_bytes(bool with_young) const;
  Time tracing_time_left() const;

  const HotSpotJvm& jvm_;
  const UnswappedMemory& memory_;
  Time cpu_limit_;
  Time cpu_used_{};
  Stage stage_ = Stage::kOpening;
  bool rests_ = false;
  int misreads_ = 0;

  std::optional<TraceTools> tools_;
  Index next_loader_ = 0;
  std::unordered_map<Address, Index> loader_objects_;
  std::optional<HeapSpaces> spaces_;
  std::optional<HeapReader> reader_;
  bool is_surveyed_ = false;
  Problem untraceable_;  // where there are no `spaces_`
  std::optional<ZgcPages> zgc_;

  std::uint32_t quota_ = 0;
  int attempts_ = 0;
  Time attempt_began_{};  // in CPU time used
  std::optional<Tracer> tracer_;
  std::unique_ptr<Outcome> outcome_;
  std::optional<Census> census_;
  Estimates::Trust census_trust_ = Estimates::Trust::kAll;
  int censuses_ = 0;
  // As of the census's last look.
  std::uint32_t full_collections_ = 0;
  std::uint64_t old_used_ = 0;
  std::optional<TraceSummary> summary_;
  HeapTrace result_;
};

}  // namespace jvmpulse::hotspot::trace
