#include "sources/jvm/crash/last_counters.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "sources/jvm/hsperfdata/perf_index.h"
#include "sources/jvm/hsperfdata/stats_layout.h"

namespace jvmpulse {

namespace {

constexpr Seconds kJustBeforeTheEnd(2);

}  // namespace

bool LastCounters::had_full_collection_within(Seconds span) const {
  return last_full_collection && last_sign_of_life - *last_full_collection <= span;
}

bool LastCounters::was_forced_to_collect() const {
  constexpr auto kForcingCauses = std::to_array<std::string_view>(
      {"Allocation Failure", "Allocation Stall", "Ergonomics", "G1 Compaction Pause", "G1 Evacuation Pause",
       "G1 Humongous Allocation", "G1 Preventive Collection", "Last ditch collection",
       "Metadata GC Clear Soft References"});
  const auto last = counts_full_collections ? last_full_collection : last_collection;
  return last && last_sign_of_life - *last <= kJustBeforeTheEnd &&
         std::find(kForcingCauses.begin(), kForcingCauses.end(), last_cause) != kForcingCauses.end();
}

bool LastCounters::heap_was_full() const {
  constexpr double kNearlyFull = 0.85;
  const auto is_full = [](const MemoryUse& use) { return use.max > 0 && use.used >= kNearlyFull * *use.max; };
  const auto is_full_and_old = [&](const HeapPool& pool) { return pool.name == "old" && is_full(pool.use); };
  return was_forced_to_collect() && stats.heap &&
         (is_full(*stats.heap) || std::any_of(stats.pools.begin(), stats.pools.end(), is_full_and_old));
}

bool LastCounters::metaspace_was_full(std::optional<double> max_metaspace) const {
  constexpr double kFull = 0.95;
  const auto is_full = [](const std::optional<MemoryUse>& use, std::optional<double> max) {
    return use && max > 0 && use->committed >= kFull * *max;
  };
  if (!last_collection || last_sign_of_life - *last_collection > kJustBeforeTheEnd) return false;
  if (is_full(stats.metaspace, max_metaspace)) return true;
  if (stats.class_space && is_full(stats.class_space, stats.class_space->max)) return true;
  // The stack that the error unwinds may take the classes with it, and printing the error then collects them.
  const bool lost_most_classes = stats.loaded_classes && stats.unloaded_classes > *stats.loaded_classes / 2;
  return max_metaspace && lost_most_classes && last_cause.starts_with("Metadata GC") &&
         had_full_collection_within(kJustBeforeTheEnd);
}

Result<LastCounters> parse_last_counters(std::string_view bytes) {
  constexpr std::size_t kLongestCause = 64;
  const auto index = PerfIndex::parse(bytes);
  if (!index) return index.problem();
  const auto number = [&](std::string_view name) {
    return static_cast<double>(std::max<std::int64_t>(index->slot(name).read(bytes).value_or(0), 0));
  };
  const double frequency = number("sun.os.hrt.frequency");
  const auto uptime = [&](std::string_view name) {
    return Seconds(frequency > 0 ? number(name) / frequency : 0);
  };

  LastCounters last{
      .stats = StatsLayout(*index).read(bytes),
      .last_sign_of_life = std::max(uptime("sun.os.hrt.ticks"),
                                    uptime("sun.rt.applicationTime") + uptime("sun.rt.safepointTime")),
      .last_cause = printable(index->text("sun.gc.lastCause").substr(0, kLongestCause))};
  if (const double millis = number("sun.rt.createVmBeginTime"); millis > 0)
    last.started_at = Seconds(millis / 1000);
  last.counts_full_collections = index->slot("sun.gc.collector.1.lastExitTime").read(bytes).has_value();
  if (last.last_cause == "No GC") last.last_cause.clear();
  for (int collector = 0; collector < 3; ++collector) {
    const Seconds entered = uptime(fmt::format("sun.gc.collector.{}.lastEntryTime", collector));
    const Seconds left = uptime(fmt::format("sun.gc.collector.{}.lastExitTime", collector));
    last.last_sign_of_life = std::max({last.last_sign_of_life, entered, left});
    last.in_collection |= entered > left;
    if (left > last.last_collection.value_or(Seconds(0))) last.last_collection = left;
    if (collector == 1 && left > Seconds(0)) last.last_full_collection = left;
  }
  return last;
}

}  // namespace jvmpulse
