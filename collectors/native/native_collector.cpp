#include "collectors/native/native_collector.h"

#include <chrono>
#include <memory>
#include <optional>

#include "collectors/native/native_pace.h"
#include "collectors/native/part_trends.h"
#include "collectors/state_archive.h"

namespace jvmpulse {
namespace {

class NativeMemoryCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    const ProcessMemory totals =
        (facts.resources ? facts.resources->process : std::nullopt).value_or(ProcessMemory{});
    if (!facts.native_memory) {
      ask_after_failure(facts, figures);
      if (!latest_) return facts.native_memory.problem();
    } else if (!*facts.native_memory) {
      latest_.reset();
      figures.requests.emplace_back(&Facts::native_memory);
      return State::warming_up();
    } else {
      failed_since_.reset();
      if (*facts.native_memory != latest_) take(*facts.native_memory, totals, facts.now);
      if (pace_.is_due(totals, facts.now)) figures.requests.emplace_back(&Facts::native_memory);
    }
    figures.native = {.latest = latest_, .is_outdated = pace_.has_grown(totals)};
    trends_.describe(figures.native, to_seconds(facts.now));
    if (facts.native_memory) follow_hoard(facts.now, figures);
    for (const ResidentPart part : kResidentParts)
      report.add(kResidentPartBytes, (*latest_)[part], {name_of(part)});
    return State::ok();
  }

  void keep(StateArchive& archive) override { archive.version(1)(trends_); }

 private:
  void take(const std::shared_ptr<const NativeMemory>& reading, const ProcessMemory& totals, Nanos now) {
    latest_ = reading;
    trends_.add(*reading);
    pace_.start_from(*reading, totals, now);
  }

  // The reading that shows whether it lasts is taken as soon as it can.
  void follow_hoard(Nanos now, Figures& figures) const {
    const auto hoarded = figures.native.hoarded_seconds;
    if (!hoarded || *hoarded >= NativeFigures::kSecondsOfALastingHoard) return;
    figures.is_in_doubt = true;
    if (*hoarded + to_seconds(now - latest_->at) >= NativeFigures::kSecondsOfALastingHoard)
      figures.requests.emplace_back(&Facts::native_memory);
  }

  // A reading can fail by a race with the JVM, so the last one stands for a while.
  void ask_after_failure(const Facts& facts, Figures& figures) {
    using namespace std::chrono_literals;
    const Reason reason = facts.native_memory.problem().reason;
    failed_since_ = failed_since_.value_or(facts.now);
    const bool may_pass = facts.now - *failed_since_ < 30s && reason != Reason::kTooLarge &&
                          describe(reason).availability != Availability::kUnavailable;
    if (!may_pass) latest_.reset();
    const Nanos rest = may_pass ? 1500ms : reason == Reason::kTooLarge ? 15min : 1min;
    if (facts.now - asked_at_.value_or(*failed_since_) < rest) return;
    asked_at_ = facts.now;
    figures.requests.emplace_back(&Facts::native_memory);
  }

  std::shared_ptr<const NativeMemory> latest_;
  PartTrends trends_;
  NativePace pace_;
  std::optional<Nanos> failed_since_;
  std::optional<Nanos> asked_at_;
};

}  // namespace

Plugin native_memory_plugin() {
  return {.name = "native_memory",
          .summary = "The resident memory by part, and which part grows.",
          .sources = {&Facts::native_memory, &Facts::resources},
          .gives = {&Figures::native},
          .metrics = {&kResidentPartBytes},
          .make = make_collector<NativeMemoryCollector>};
}

}  // namespace jvmpulse
