#include "sources/jvm/gclog/openj9/openj9_pause_builder.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "sources/jvm/gclog/g1/g1_record.h"
#include "sources/jvm/gclog/known_words.h"
#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

std::optional<Seconds> millis_in(std::string_view attribute) { return LogCursor(attribute).milliseconds(); }
std::optional<std::int64_t> bytes_in(std::string_view attribute) { return LogCursor(attribute).count(); }

}  // namespace

void OpenJ9PauseBuilder::read(const XmlTag& tag) {
  const std::string_view name = tag.name();
  if (name == "mem-info" || name == "mem") return read_memory(tag);
  if (name == "gc-start") return start_collection(tag);
  if (name == "gc-end") return end_collection(tag);
  if (name == "allocation-stats") return add_logged(pause_.allocated_bytes, bytes_in(tag["totalBytes"]));
  read_cause(tag);
  read_copying(tag);
}

std::optional<GcPause> OpenJ9PauseBuilder::finish(const XmlTag& exclusive_end) const {
  const auto duration = millis_in(exclusive_end["durationms"]);
  if (!duration) return std::nullopt;
  GcPause pause = pause_;
  pause.duration = *duration;
  pause.end_time = LogCursor(exclusive_end["timestamp"]).date_time();
  if (reclaims_ && used_before_ && used_after_) pause.heap = {*used_before_, *used_after_, committed_};
  return pause;
}

void OpenJ9PauseBuilder::read_cause(const XmlTag& tag) {
  const std::string_view name = tag.name();
  if (name == "af-start") {
    pause_.cause = "Allocation Failure";
  } else if (name == "allocation-taxation") {
    pause_.cause = "Allocation Taxation";
  } else if (name == "sys-start") {
    const std::string_view reason = tag["reason"];
    pause_.cause = reason == "explicit" ? "System.gc()" : known_cause(reason);
  } else if (name == "concurrent-global-final" || name == "concurrent-collection-start") {
    ends_concurrent_marking_ = true;
  } else if (name == "cycle-start" && !reclaims_ && tag["type"].starts_with("global")) {
    pause_.kind = PauseKind::kInitialMark;  // Unless a collection follows in this same pause.
  }
}

void OpenJ9PauseBuilder::start_collection(const XmlTag& tag) {
  const std::string_view type = tag["type"];
  if (type == "global" || type == "global garbage collect") {
    pause_.kind = ends_concurrent_marking_ ? PauseKind::kRemark : PauseKind::kFull;
    pause_.heap_includes_old = true;
    reclaims_ = true;
  } else if (type == "scavenge" || type == "partial gc") {
    if (!pause_.heap_includes_old) pause_.kind = PauseKind::kYoung;
    reclaims_ = true;
  }
  // Of several collections in one pause, the first tells the heap before and the last the heap after.
  awaiting_ = used_before_ ? Awaiting::kNothing : Awaiting::kHeapBefore;
  latest_heap_ = Awaiting::kNothing;
  used_after_.reset();
}

void OpenJ9PauseBuilder::end_collection(const XmlTag& tag) {
  add_logged(pause_.user_cpu, millis_in(tag["usertimems"]));
  add_logged(pause_.system_cpu, millis_in(tag["systemtimems"]));
  if (!pause_.parallel_time) {
    pause_.parallel_time = millis_in(tag["durationms"]);
    pause_.stall = millis_in(tag["stalltimems"]);
    pause_.workers = parse_integer<std::uint16_t>(tag["activeThreads"]);
  }
  awaiting_ = Awaiting::kHeapAfter;
}

void OpenJ9PauseBuilder::read_memory(const XmlTag& tag) {
  const bool is_whole_heap = tag.name() == "mem-info";
  if (is_whole_heap) latest_heap_ = std::exchange(awaiting_, Awaiting::kNothing);
  if (latest_heap_ == Awaiting::kNothing || !(is_whole_heap || tag["type"] == "survivor")) return;

  const auto total = bytes_in(tag["total"]);
  const auto free = bytes_in(tag["free"]);
  if (!total || !free || *free > *total) return;
  auto& used = latest_heap_ == Awaiting::kHeapBefore ? used_before_ : used_after_;
  if (is_whole_heap) {
    used = *total - *free;
    committed_ = total;
  } else if (used) {
    // The survivor space is the empty reserve for the next scavenge, yet the log shows none of it as free.
    used = std::max<std::int64_t>(0, *used - (*total - *free));
  }
}

void OpenJ9PauseBuilder::read_copying(const XmlTag& tag) {
  const std::string_view name = tag.name();
  if (name == "gc-op") {
    // `memory-copied` is left out when nothing was copied. Balanced has no tenure space.
    const std::string_view type = tag["type"];
    if (type == "scavenge" || type == "copy forward") add_logged(pause_.copied_bytes, 0);
    if (type == "scavenge") add_logged(pause_.promoted_bytes, 0);
  } else if (name == "memory-copied") {
    const auto bytes = bytes_in(tag["bytes"]);
    add_logged(pause_.copied_bytes, bytes);
    if (tag["type"] == "tenure") add_logged(pause_.promoted_bytes, bytes);
  } else if (name == "copy-failed") {
    // What does not fit in the survivor space is tenured, which is routine.
    if (tag["type"] == "tenure") pause_.evacuation_failed = true;
  } else if (name == "warning") {
    if (contains(tag["details"], "insufficient free space")) pause_.evacuation_failed = true;
  }
}

}  // namespace jvmpulse
