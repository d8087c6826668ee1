#include "sources/jvm/hsperfdata/gc_counters.h"

#include <fmt/core.h>

#include "base/text.h"

namespace jvmpulse {
namespace {

std::string_view cause_unless_none(std::string_view cause) { return cause == "No GC" ? "" : cause; }

// Beyond any real counter, and small enough that sums of them cannot overflow.
std::optional<std::int64_t> plausible(std::optional<std::int64_t> value) {
  return value >= 0 && value < (std::int64_t{1} << 60) ? value : std::nullopt;
}

}  // namespace

GcCountersLayout::GcCountersLayout(const PerfIndex& index)
    : frequency_(index.slot("sun.os.hrt.frequency")),
      cause_(index.text_slot("sun.gc.cause")),
      last_cause_(index.text_slot("sun.gc.lastCause")),
      buffer_words_(index.slot("sun.gc.tlab.alloc")),
      buffer_waste_(index.slot("sun.gc.tlab.gcWaste")),
      word_bytes_(contains(index.text("java.property.java.vm.name"), "64-Bit") ? 8 : 4) {
  for (std::size_t number = 0; number < collectors_.size(); ++number) {
    const auto slot = [&](std::string_view name) {
      return index.slot(fmt::format("sun.gc.collector.{}.{}", number, name));
    };
    collectors_[number] = {slot("invocations"), slot("time"), slot("lastEntryTime"), slot("lastExitTime")};
  }
}

GcCounters GcCountersLayout::read(std::string_view bytes) const {
  const std::int64_t words = plausible(buffer_words_.read(bytes)).value_or(0);
  GcCounters counters{.cause = cause_unless_none(cause_.read(bytes)),
                      .last_cause = cause_unless_none(last_cause_.read(bytes)),
                      .buffer_bytes = static_cast<double>(words) * word_bytes_,
                      .buffer_mark = words + plausible(buffer_waste_.read(bytes)).value_or(0)};
  const auto frequency = static_cast<double>(frequency_.read(bytes).value_or(0));
  if (frequency <= 0) return counters;
  const auto seconds = [&](std::int64_t ticks) { return Seconds(static_cast<double>(ticks) / frequency); };
  for (std::size_t number = 0; number < collectors_.size(); ++number) {
    const Collector& slots = collectors_[number];
    const auto begun = plausible(slots.invocations.read(bytes));
    const auto total = plausible(slots.time.read(bytes));
    const auto entry = plausible(slots.last_entry.read(bytes));
    const auto exit = plausible(slots.last_exit.read(bytes));
    if (begun && total && entry && exit)
      counters.collectors[number] = {*begun, seconds(*total), seconds(*entry), seconds(*exit)};
  }
  return counters;
}

}  // namespace jvmpulse
