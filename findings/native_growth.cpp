#include "findings/native_growth.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "base/format.h"
#include "collectors/heap/holder_words.h"
#include "findings/outlook.h"
#include "sources/hotspot/native/native_memory.h"
#include "sources/hotspot/trace/heap_growth.h"

namespace jvmpulse {
namespace {

constexpr const char* kFindNativeLeak =
    "Restart the JVM before the kernel kills it. To find the leak, compare two runs of `jcmd PID "
    "VM.native_memory`, which needs -XX:NativeMemoryTracking=summary. Growth that they do not show is a "
    "native library's.";

std::string whole_count(double count) { return fmt::format("{}", fmt::group_digits(std::llround(count))); }

// Since the oldest trace within the window, or else the newest before it.
std::optional<HeapGrowth> heap_growth_during(const PartGrowth& growth, const LeakFigures& leaks) {
  if (!leaks.trace || leaks.past.empty()) return std::nullopt;
  const auto first = std::ranges::find_if(leaks.past, [&](const auto& trace) {
    return to_seconds(leaks.trace->at - trace->at) <= growth.window_seconds;
  });
  return growth_between(first == leaks.past.end() ? *leaks.past.back() : **first, *leaks.trace);
}

// A few objects more are chance, and so are fewer than could own that much.
bool could_own(double objects, double bytes) {
  constexpr double kLeastObjects = 8;
  constexpr double kMostBytesEach = 16 << 20;
  return objects >= std::max(kLeastObjects, bytes / kMostBytesEach);
}

// Direct buffers and threads have parts of their own.
const NativeOwnerGrowth* owners_that_grow(const HeapGrowth& heap, double bytes) {
  const auto found = std::ranges::find_if(heap.native_owners, [&](const NativeOwnerGrowth& owners) {
    return !owners.native_bytes && owners.now.name != "java.lang.Thread" && could_own(owners.objects, bytes);
  });
  return found == heap.native_owners.end() ? nullptr : &*found;
}

// A library's own handles are in no list of owners.
const ClassGrowth* class_that_grows(const HeapGrowth& heap, double bytes) {
  const auto found = std::ranges::find_if(heap.classes, [&](const ClassGrowth& grown) {
    const std::string& name = grown.now.name;
    return could_own(grown.objects, bytes) && !name.ends_with("[]") && !name.starts_with("java.") &&
           !name.starts_with("jdk.") && !name.starts_with("sun.");
  });
  return found == heap.classes.end() ? nullptr : &*found;
}

void name_java_objects(const PartGrowth& growth, const LeakFigures& leaks, Diagnosis& diagnosis) {
  const auto heap = heap_growth_during(growth, leaks);
  if (!heap) return;
  const double seconds = to_seconds(heap->elapsed);
  const double bytes = growth.bytes_per_second * std::min(seconds, growth.window_seconds);
  if (const NativeOwnerGrowth* owners = owners_that_grow(*heap, bytes)) {
    const NativeOwnerUse& now = owners->now;
    diagnosis.evidence =
        fmt::format(" With it, objects of {} have grown by {} in {}, to {}.", now.name,
                    whole_count(owners->objects), time_span(seconds), whole_count(now.objects));
    if (now.holder)
      diagnosis.evidence += fmt::format(" They are held by {}.", joined(now.holder->path, " > "));
    diagnosis.subject = now.holder ? now.holder->name : now.name;
    diagnosis.remedy = fmt::format("Call end() or close() on each {} after its use{}.", now.name,
                                   now.holder ? ", and remove it from " + now.holder->name : "");
    std::erase(diagnosis.remedy, '`');  // which would begin a command
  } else if (const ClassGrowth* grown = class_that_grows(*heap, bytes)) {
    diagnosis.evidence =
        fmt::format(" In the heap, objects of {} have grown by {} in {}; they may be handles of that memory.",
                    grown->now.name, whole_count(grown->objects), time_span(seconds));
    const auto holder = std::ranges::find(heap->holders, grown->now.name,
                                          [](const HolderGrowth& each) { return each.now.elements.name; });
    if (holder != heap->holders.end())
      diagnosis.evidence += fmt::format(" They are held by {}.", holder->now.name);
  } else if (heap->bytes) {
    diagnosis.evidence = " No reachable Java objects are seen to grow with it.";
  }
}

void name_culprit(const std::optional<Culprit>& culprit, Diagnosis& diagnosis) {
  if (!culprit) return;
  diagnosis.evidence = ' ' + culprit->sentence;
  diagnosis.subject = culprit->subject;
  diagnosis.remedy = how_to_free(*culprit) + '.';
}

}  // namespace

std::string_view phrase_of(ResidentPart part) {
  constexpr std::array<std::string_view, kResidentPartCount> kPhrases{
      "the heap",
      "compiled code",
      "the metaspace",
      "the memory of thread stacks",
      "the memory of mapped files",
      "the memory of direct buffers",
      "malloc's memory in use",
      "memory that malloc holds though it is free",
      "other memory, such as what a library or another allocator maps"};
  return kPhrases.at(static_cast<std::size_t>(part));
}

Diagnosis explain_part_growth(const PartGrowth& growth, const Figures& figures) {
  Diagnosis diagnosis{.remedy = kFindNativeLeak, .subject = std::string(name_of(growth.part))};
  switch (growth.part) {
    case ResidentPart::kMallocFree:
      diagnosis.remedy = kTrimNativeHeap;
      break;
    case ResidentPart::kStacks:
      diagnosis.remedy = "See which threads pile up, with `jvmpulse threads PID --format=grouped`.";
      break;
    case ResidentPart::kCode:
      diagnosis.remedy = "Give the JVM more memory, or lower -XX:ReservedCodeCacheSize to bound its code.";
      break;
    case ResidentPart::kMetaspace:
      diagnosis.remedy = "See which class loaders pile up, with `jvmpulse memory PID --duration=1m`.";
      name_culprit(culprit_of_classes(figures.leaks, growth.window_seconds), diagnosis);
      break;
    case ResidentPart::kDirectBuffers:
      diagnosis.remedy =
          "Set -XX:MaxDirectMemorySize to what fits, so that the JVM frees dead buffers in time.";
      name_culprit(culprit_of_buffers(figures.leaks, growth.window_seconds), diagnosis);
      break;
    default:
      name_java_objects(growth, figures.leaks, diagnosis);
  }
  return diagnosis;
}

Diagnosis explain_growth_outside_heap(double bytes_per_second, const Figures& figures) {
  constexpr double kLeastShare = 0.25;
  const NativeFigures& native = figures.native;
  if (!native.latest || native.growing.empty() ||
      native.growing.front().bytes_per_second < kLeastShare * bytes_per_second) {
    return {.remedy = kFindNativeLeak};
  }
  const PartGrowth& first = native.growing.front();
  Diagnosis diagnosis = explain_part_growth(first, figures);
  diagnosis.evidence =
      fmt::format(" What grows most is {}: by {}, to {}.{}", phrase_of(first.part),
                  rough_growth(Resource::kMachineMemory, first.bytes_per_second),
                  in_mebibytes((*native.latest)[first.part].value_or(0)), diagnosis.evidence);
  return diagnosis;
}

}  // namespace jvmpulse
