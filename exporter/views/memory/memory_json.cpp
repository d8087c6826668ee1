#include "exporter/views/memory/memory_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "base/format.h"
#include "exporter/discovery/target_choice.h"
#include "exporter/views/memory/memory_notes.h"
#include "sources/hotspot/trace/heap_growth.h"

namespace jvmpulse {
namespace {

StatusJson json_whole(std::optional<double> value) {
  constexpr double kLargest = 1e18;
  return value && std::abs(*value) < kLargest ? StatusJson(std::llround(*value)) : StatusJson();
}

template <typename Reading>
const Reading* reading_in(const Result<std::shared_ptr<const Reading>>& result) {
  return result ? result->get() : nullptr;
}

template <typename Reading>
StatusJson why_no_reading(const Result<std::shared_ptr<const Reading>>& result) {
  if (reading_in(result) != nullptr) return {};
  return describe(result ? Reason::kFirstSample : result.problem().reason).name;
}

StatusJson reading_time(Nanos at, const MemoryReport& report) {
  return json_moment(to_seconds(report.wall_time - (report.now - at)));
}

StatusJson resident_part_json(ResidentPart part, std::optional<double> bytes) {
  return {{"part", name_of(part)}, {"title", title_of(part)}, {"bytes", json_whole(bytes)}};
}

StatusJson malloc_totals_json(const MallocTotals& totals) {
  return {{"used_bytes", json_whole(totals.used)},
          {"free_bytes", json_whole(totals.free)},
          {"mapped_bytes", json_whole(totals.mapped)},
          {"sampled", totals.is_sampled}};
}

StatusJson resident_json(const NativeMemory& memory, const MemoryReport& report) {
  const auto part_json = [&](ResidentPart part) {
    StatusJson json = resident_part_json(part, memory[part]);
    const Reason reason = memory.why_absent.at(static_cast<std::size_t>(part)).reason;
    json["reason"] = json_text(memory[part] ? "" : describe(reason).name);
    return json;
  };
  return {{"time", reading_time(memory.at, report)},
          {"bytes", json_whole(memory.resident())},
          {"swapped_bytes", json_whole(memory.swapped)},
          {"cpu_seconds", json_figure(to_seconds(memory.cost))},
          {"coverage", json_figure(memory.coverage)},
          {"parts", json_array_of(kResidentParts, part_json)},
          {"malloc", memory.malloc ? malloc_totals_json(*memory.malloc) : StatusJson()}};
}

StatusJson class_use_json(const ClassUse& use) {
  return {{"class", use.name}, {"objects", json_whole(use.objects)}, {"bytes", json_whole(use.bytes)}};
}

StatusJson heap_holder_json(const HeapHolder& holder) {
  return {{"name", holder.name},
          {"path", holder.path},
          {"bytes", json_whole(holder.bytes)},
          {"soft", holder.is_soft},
          {"elements", holder.elements.name.empty() ? StatusJson() : class_use_json(holder.elements)}};
}

StatusJson loader_use_json(const LoaderUse& use) {
  return {{"class", use.name},
          {"loaders", json_whole(use.loaders)},
          {"classes", json_whole(use.classes)},
          {"held", json_whole(use.held)},
          {"holder", use.holder ? heap_holder_json(*use.holder) : StatusJson()}};
}

StatusJson native_owner_json(const NativeOwnerUse& use) {
  return {{"class", use.name},
          {"objects", json_whole(use.objects)},
          {"native_bytes", json_whole(use.native_bytes)},
          {"holder", use.holder ? heap_holder_json(*use.holder) : StatusJson()}};
}

StatusJson heap_trace_json(const HeapTrace& trace, const MemoryReport& report) {
  const ReachableHeap* live = trace.reachable ? &*trace.reachable : nullptr;
  return {{"time", reading_time(trace.at, report)},
          {"cpu_seconds", json_figure(to_seconds(trace.cost))},
          {"thinned", trace.is_thinned},
          {"coverage", json_figure(trace.coverage)},
          {"reason", json_text(live ? "" : describe(trace.reachable.problem().reason).name)},
          {"bytes", live ? json_whole(live->bytes) : StatusJson()},
          {"soft_bytes", live ? json_whole(live->soft_bytes) : StatusJson()},
          {"objects", live ? json_whole(live->objects) : StatusJson()},
          {"holders", live ? json_array_of(live->holders, heap_holder_json) : StatusJson()},
          {"classes", json_array_of(trace.classes, class_use_json)},
          {"loaders", json_array_of(trace.loaders, loader_use_json)},
          {"native_owners", live ? json_array_of(live->native_owners, native_owner_json) : StatusJson()}};
}

StatusJson resident_growth_json(const NativeMemory* earlier, const NativeMemory* later) {
  if (earlier == nullptr || later == nullptr || later->at <= earlier->at) return {};
  const std::vector<PartChange> changes = changes_between(*earlier, *later);
  const auto change_json = [](const PartChange& change) {
    return resident_part_json(change.part, change.bytes);
  };
  return {{"seconds", json_figure(to_seconds(later->at - earlier->at))},
          {"bytes", json_whole(later->resident() - earlier->resident())},
          {"parts", json_array_of(changes, change_json)}};
}

// These four have the shapes of what they describe, with the increases in place of its figures.
StatusJson holder_growth_json(const HolderGrowth& growth) {
  HeapHolder gain = growth.now;
  gain.bytes = growth.bytes;
  gain.elements.bytes *= gain.elements.objects > 0 ? growth.elements / gain.elements.objects : 0;
  gain.elements.objects = growth.elements;
  if (growth.elements < 1) gain.elements = {};
  return heap_holder_json(gain);
}

StatusJson class_growth_json(const ClassGrowth& growth) {
  return class_use_json({growth.now.name, growth.objects, growth.bytes});
}

StatusJson loader_growth_json(const LoaderGrowth& growth) {
  return loader_use_json({.name = growth.now.name,
                          .loaders = growth.loaders,
                          .classes = growth.classes,
                          .holder = growth.now.holder});
}

StatusJson native_owner_growth_json(const NativeOwnerGrowth& growth) {
  return native_owner_json({growth.now.name, growth.objects, growth.native_bytes, growth.now.holder});
}

StatusJson heap_growth_json(const HeapTrace* earlier, const HeapTrace* later) {
  if (earlier == nullptr || later == nullptr || later->at <= earlier->at) return {};
  const HeapGrowth growth = growth_between(*earlier, *later);
  const bool is_traced = growth.bytes.has_value();
  return {{"seconds", json_figure(to_seconds(growth.elapsed))},
          {"bytes", json_whole(growth.bytes)},
          {"holders", is_traced ? json_array_of(growth.holders, holder_growth_json) : StatusJson()},
          {"classes", json_array_of(growth.classes, class_growth_json)},
          {"loaders", json_array_of(growth.loaders, loader_growth_json)},
          {"native_owners",
           is_traced ? json_array_of(growth.native_owners, native_owner_growth_json) : StatusJson()}};
}

}  // namespace

StatusJson memory_json(const MemoryReport& report) {
  const NativeMemory* resident = reading_in(report.resident);
  const HeapTrace* trace = reading_in(report.trace);
  const double time = to_seconds(report.wall_time);
  return {{"target", report.target.name},
          {"pid", report.target.pid ? StatusJson(*report.target.pid) : StatusJson()},
          {"time", json_moment(time)},
          {"title", fmt::format("{}: memory at {} UTC", name_and_pid(report.target), date_text(time))},
          {"notes", notes_on(report)},
          {"resident", resident ? resident_json(*resident, report) : StatusJson()},
          {"resident_reason", why_no_reading(report.resident)},
          {"heap", trace ? heap_trace_json(*trace, report) : StatusJson()},
          {"heap_reason", why_no_reading(report.trace)},
          {"growth",
           {{"resident", resident_growth_json(report.earlier_resident.get(), resident)},
            {"heap", heap_growth_json(report.earlier_trace.get(), trace)}}}};
}

}  // namespace jvmpulse
