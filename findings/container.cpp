// Memory that the kernel limits, or has taken away.

#include <fmt/format.h>

#include <algorithm>

#include "base/format.h"
#include "collectors/heap/holder_words.h"
#include "findings/families.h"
#include "findings/native_growth.h"
#include "findings/outlook.h"
#include "sources/hotspot/native/native_memory.h"

namespace jvmpulse {
namespace {

constexpr Check kMemoryLimitCheck{"memory_limit", "the memory limit and swap"};
constexpr Check kMachineMemoryCheck{"machine_memory", "the machine's memory"};

Answer clear_if_cgroup_is_read(const Facts& facts) {
  if (!facts.resources) return facts.resources.problem();
  return facts.resources->cgroup ? Answer::clear() : facts.resources->cgroup.problem();
}

std::string_view name_of_ceiling(const CgroupMemory& container) {
  return container.high ? "memory.high (systemd's MemoryHigh)" : "the memory limit";
}

// What the container holds with a full heap must leave a tenth of its limit free.
std::string heap_that_fits(double with_full_heap, double max_heap, const CgroupMemory& container) {
  const double limit = container.ceiling().value_or(0);
  const double fitting = 0.9 * limit - (with_full_heap - max_heap);
  const std::string raise =
      fmt::format("{} to {}", name_of_ceiling(container), in_mebibytes(with_full_heap / 0.9));
  if (fitting < limit / 4) return fmt::format("Raise {}.", raise);
  return fmt::format("Set {}, or raise {} if the application needs its heap.", heap_flag(fitting), raise);
}

// A guess pages nobody while there is room for it to prove wrong.
void set_severity(Diagnosis& diagnosis, const ResourceOutlook& outlook, bool hurts) {
  constexpr double kNoRoomLeft = 0.95;
  diagnosis.severity = severity_of(outlook, hurts);
  if (!outlook.exhaustion || !outlook.is_guess || hurts || outlook.utilization() >= kNoRoomLeft) return;
  diagnosis.severity = Severity::kWarning;
  diagnosis.evidence +=
      " That is an estimate, since the JVM's memory cannot be read: it may be the heap's first use of pages.";
}

Diagnosis diagnose_container(std::string evidence, const ResourceOutlook& outlook,
                             const MemoryFigures& memory, const CgroupMemory& container,
                             const Figures& figures) {
  constexpr double kShareWorthTrimming = 0.1;
  const auto with_full_heap = memory.container_with_full_heap();
  if (!with_full_heap || !memory.max_heap) {
    return Diagnosis{evidence + " How much of that is heap cannot be seen.",
                     fmt::format("Raise {}, or restart the JVM in time.", name_of_ceiling(container))};
  }

  const double outside = *with_full_heap - *memory.max_heap;
  const double native =
      std::min(outside, memory.outside_heap.value_or(memory.outside_heap_at_most.value_or(outside)));
  evidence += fmt::format(" About {} are the JVM's but not heap.", in_mebibytes(native));
  if (outside > 2 * native && memory.process && memory.resident_heap) {
    const double own =
        memory.process->anonymous + (memory.heap_is_shared ? memory.resident_heap->at_most : 0);
    const double others = std::max(container.unreclaimable - own, 0.0);
    return Diagnosis{evidence + fmt::format(" {} are not the JVM's own.", in_mebibytes(others)),
                     "Look for other processes in the container, and for files in a tmpfs such as /dev/shm."};
  }
  if (figures.resources.container_grows_outside_heap && outlook.exhaustion) {
    Diagnosis diagnosis = explain_growth_outside_heap(outlook.exhaustion->growth_per_second, figures);
    diagnosis.evidence =
        evidence + " The growth is outside the heap, so a smaller heap only buys time." + diagnosis.evidence;
    return diagnosis;
  }
  const auto& parts = figures.native.latest;
  const double hoarded = parts ? (*parts)[ResidentPart::kMallocFree].value_or(0) : 0;
  if (!outlook.exhaustion && hoarded >= kShareWorthTrimming * outlook.limit) {
    return Diagnosis{
        evidence + fmt::format(" Of those, malloc holds {} that are free.", in_mebibytes(hoarded)),
        kTrimNativeHeap, std::string(name_of(ResidentPart::kMallocFree))};
  }
  Diagnosis diagnosis{evidence, heap_that_fits(*with_full_heap, *memory.max_heap, container)};
  if (!outlook.exhaustion) return diagnosis;
  diagnosis.evidence += " The growth is the heap's, whose maximum does not fit.";
  if (const auto culprit = figures.leaks.leak ? culprit_of_heap_growth(figures) : std::nullopt) {
    diagnosis.evidence += ' ' + culprit->sentence;
    diagnosis.subject = culprit->subject;
  }
  return diagnosis;
}

// Near its limit, the kernel evicts the JVM's own code again and again, or stalls it at memory.high.
bool is_starved(const ResourceOutlook& outlook, const MemoryFigures& memory, const CgroupMemory& container) {
  constexpr double kNearTheLimit = 0.85;
  constexpr double kLeastPressure = 0.25;
  if (!memory.pressure_ratio) return container.high && container.unreclaimable > *container.high;
  return outlook.utilization() >= kNearTheLimit && *memory.pressure_ratio >= kLeastPressure;
}

Answer judge_container_memory_running_out(const Facts& facts, const Figures& figures) {
  const ResourceOutlook* outlook = figures.resources.find(Resource::kContainerMemory);
  if (outlook == nullptr || !figures.memory || !figures.memory->container)
    return clear_if_cgroup_is_read(facts);
  const MemoryFigures& memory = *figures.memory;
  const CgroupMemory& container = *memory.container;
  const bool hurts = is_starved(*outlook, memory, container);
  if (!hurts && running_out(figures, Resource::kContainerMemory) == nullptr)
    return clear_unless_room_is_short(figures, Resource::kContainerMemory);

  std::string evidence = use_and_outlook(*outlook, "Without its page cache, the container holds");
  if (container.high) evidence += " That limit is memory.high, at which the kernel stalls it.";
  if (hurts && memory.pressure_ratio)
    evidence += fmt::format(" It waits for memory {:.0f}% of the time.", 100 * *memory.pressure_ratio);
  Diagnosis diagnosis = diagnose_container(std::move(evidence), *outlook, memory, container, figures);
  set_severity(diagnosis, *outlook, hurts);
  return diagnosis;
}

// A machine that is full for another reason is no finding of this JVM's.
Answer judge_machine_memory_running_out(const Facts& facts, const Figures& figures) {
  if (!facts.resources || !facts.machine) return unknown_from(facts.resources, facts.machine);
  if (!facts.machine->memory) return facts.machine->memory.problem();
  const ResourceOutlook* outlook = figures.resources.find(Resource::kMachineMemory);
  if (outlook == nullptr || !outlook->exhaustion) return Answer::clear();
  const Exhaustion& growth = *outlook->exhaustion;
  const bool is_native = figures.resources.machine_grows_outside_heap;
  Diagnosis diagnosis =
      is_native
          ? explain_growth_outside_heap(growth.growth_per_second, figures)
          : Diagnosis{.remedy = "Lower -Xmx, or free memory on the machine before the kernel kills the JVM."};
  diagnosis.evidence = fmt::format(
      "The JVM's {} has grown by {} for {}. At that rate the {} that the machine has "
      "available are gone in about {}.{}",
      is_native ? "memory outside the heap" : "heap, whose maximum does not fit,",
      rough_growth(outlook->resource, growth.growth_per_second), time_span(growth.window_seconds),
      in_mebibytes(outlook->limit - outlook->used), time_span(growth.seconds), diagnosis.evidence);
  set_severity(diagnosis, *outlook, false);
  return diagnosis;
}

Answer judge_heap_exceeds_limit(const Facts& facts, const Figures& figures) {
  const ResourceOutlook* container = figures.resources.find(Resource::kContainerMemory);
  // A native leak makes any heap too large in the end.
  if (container == nullptr || !figures.memory || !figures.memory->container ||
      figures.resources.container_grows_outside_heap)
    return clear_if_cgroup_is_read(facts);
  const auto max_heap = figures.memory->max_heap;
  if (!max_heap) return Answer::clear();
  const double with_full_heap = figures.memory->container_with_full_heap().value_or(*max_heap);
  if (with_full_heap < container->limit) return Answer::clear();
  const double outside = with_full_heap - *max_heap;
  const CgroupMemory& cgroup = *figures.memory->container;
  return Diagnosis{
      fmt::format("The heap may grow to {}{}, and the container's limit is {}. The kernel would {} the JVM "
                  "before its heap is full.",
                  in_mebibytes(*max_heap),
                  outside > 0 ? fmt::format(", about {} lie outside it", in_mebibytes(outside)) : "",
                  in_mebibytes(container->limit), cgroup.high ? "stall" : "kill"),
      heap_that_fits(with_full_heap, *max_heap, cgroup)};
}

// Pages that lie in swap and are never wanted cost nothing.
Answer judge_swapping(const Facts& facts, const Figures& figures) {
  constexpr double kLeastFaultsPerSecond = 10;
  constexpr double kLeastSwappedBytes = 1 << 20;
  if (!figures.memory || !figures.memory->process)
    return facts.resources ? Answer::clear() : facts.resources.problem();
  const MemoryFigures& memory = *figures.memory;
  const double faults = memory.major_faults_per_second.value_or(0);
  if (memory.process->swapped < kLeastSwappedBytes || faults < kLeastFaultsPerSecond) return Answer::clear();
  const auto limit = memory.container ? memory.container->ceiling() : std::nullopt;
  const bool is_at_limit = limit && memory.container->working_set >= 0.8 * *limit;
  return Diagnosis{
      fmt::format("{} of its memory are in swap, and it waits for a page to be read {:.0f} times a second.",
                  in_mebibytes(memory.process->swapped), faults),
      is_at_limit ? "Raise the container's memory limit, or lower -Xmx: a collection touches the whole heap."
                  : "Free memory on the machine, or lower -Xmx: a collection touches the whole heap."};
}

}  // namespace

std::vector<Rule> container_rules() {
  return {
      {.name = "container_memory_running_out",
       .title = "The container is running out of memory",
       .severity = Severity::kWarning,
       .check = kMemoryLimitCheck,
       .meaning = "The container's memory, without its page cache, grows steadily or has reached 95% of its "
                  "limit or of memory.high. Critical from 70% with under an hour left, or from 85% if it "
                  "waits for memory a quarter of the time. The subject is as for `native_memory_growing`.",
       .advice = "Raise the memory limit or lower -Xmx, and restart the JVM before the kernel kills it.",
       .topics = {Topic::kMemory},
       .resource = Resource::kContainerMemory,
       .sources = {&Facts::resources},
       .needs = {&Figures::resources, &Figures::memory, &Figures::native, &Figures::leaks,
                 &Figures::heap_outlook},
       .judge = judge_container_memory_running_out},
      {.name = "machine_memory_running_out",
       .title = "It is using up the machine's memory",
       .severity = Severity::kWarning,
       .check = kMachineMemoryCheck,
       .meaning = "The JVM grows steadily, outside its heap or in one that does not fit, and no memory limit "
                  "comes before the machine's. Critical from 70% with under an hour left.",
       .advice = "Restart the JVM before the kernel kills it, and look for a leak of native memory.",
       .topics = {Topic::kMemory},
       .resource = Resource::kMachineMemory,
       .sources = {&Facts::machine, &Facts::resources},
       .needs = {&Figures::resources, &Figures::native, &Figures::leaks},
       .judge = judge_machine_memory_running_out},
      {.name = "heap_exceeds_limit",
       .title = "A full heap would not fit the container",
       .severity = Severity::kWarning,
       .check = kMemoryLimitCheck,
       .meaning = "The maximum heap and what lies beside it exceed the memory limit.",
       .advice = "Lower -Xmx, or raise the memory limit.",
       .topics = {Topic::kHeap, Topic::kMemory},
       .resource = Resource::kHeap,
       .sources = {&Facts::resources},
       .needs = {&Figures::resources, &Figures::memory},
       .judge = judge_heap_exceeds_limit},
      {.name = "swapping",
       .title = "Its memory is being swapped",
       .severity = Severity::kWarning,
       .check = kMemoryLimitCheck,
       .meaning = "Some of its memory is in swap, and it takes 10 major page faults a second.",
       .advice = "Give it more memory, or a smaller heap.",
       .topics = {Topic::kMemory},
       .sources = {&Facts::resources},
       .needs = {&Figures::memory},
       .judge = judge_swapping},
  };
}

}  // namespace jvmpulse
