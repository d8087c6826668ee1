// Memory that the kernel limits, or has taken away.

#include <fmt/format.h>

#include <algorithm>

#include "base/format.h"
#include "findings/families.h"
#include "findings/outlook.h"

namespace jvmpulse {
namespace {

constexpr Check kMemoryLimitCheck{"memory_limit", "the memory limit and swap"};

Answer clear_if_cgroup_is_read(const Facts& facts) {
  if (!facts.resources) return facts.resources.problem();
  return facts.resources->cgroup ? Answer::clear() : facts.resources->cgroup.problem();
}

// What the container holds with a full heap must leave a tenth of its limit free.
std::string heap_that_fits(double with_full_heap, double max_heap, double limit) {
  const double fitting = 0.9 * limit - (with_full_heap - max_heap);
  const std::string raise = "the memory limit to " + in_mebibytes(with_full_heap / 0.9);
  if (fitting < limit / 4) return fmt::format("Raise {}.", raise);
  return fmt::format("Set {}, or raise {} if the application needs its heap.", heap_flag(fitting), raise);
}

Answer judge_container_memory_running_out(const Facts& facts, const Figures& figures) {
  const ResourceOutlook* outlook = running_out(figures, Resource::kContainerMemory);
  if (outlook == nullptr || !figures.memory) return clear_if_cgroup_is_read(facts);
  const MemoryFigures& memory = *figures.memory;
  std::string evidence = use_and_outlook(*outlook, "Without its page cache, the container holds");
  const auto with_full_heap = memory.container_with_full_heap();
  if (!with_full_heap || !memory.max_heap) {
    return Diagnosis{evidence + " How much of that is heap cannot be seen.",
                     "Raise the memory limit, or restart the JVM before the kernel kills it."};
  }

  const double outside = *with_full_heap - *memory.max_heap;
  const double native = std::min(outside, memory.outside_heap.value_or(outside));
  evidence += fmt::format(" About {} are the JVM's but not heap.", in_mebibytes(native));
  if (outside > 2 * native) {
    return Diagnosis{evidence + fmt::format(" {} are not the JVM's own.", in_mebibytes(outside - native)),
                     "Look for other processes in the container, and for files in a tmpfs such as /dev/shm."};
  }
  if (figures.resources.container_grows_outside_heap) {
    return Diagnosis{
        evidence + " The growth is outside the heap, so a smaller heap only buys time.",
        "Restart the JVM before the kernel kills it, with -XX:NativeMemoryTracking=summary, and compare "
        "two runs of `jcmd PID VM.native_memory`. Growth that they do not show is a native library's."};
  }
  if (outlook->exhaustion) evidence += " The growth is the heap's, whose maximum does not fit.";
  return Diagnosis{evidence, heap_that_fits(*with_full_heap, *memory.max_heap, outlook->limit)};
}

Answer judge_heap_exceeds_limit(const Facts& facts, const Figures& figures) {
  const ResourceOutlook* container = figures.resources.find(Resource::kContainerMemory);
  // A native leak makes any heap too large in the end.
  if (container == nullptr || !figures.memory || figures.resources.container_grows_outside_heap)
    return clear_if_cgroup_is_read(facts);
  const auto max_heap = figures.memory->max_heap;
  if (!max_heap) return Answer::clear();
  const double with_full_heap = figures.memory->container_with_full_heap().value_or(*max_heap);
  if (with_full_heap < container->limit) return Answer::clear();
  const double outside = with_full_heap - *max_heap;
  return Diagnosis{
      fmt::format("The heap may grow to {}{}, and the container's limit is {}. The kernel would kill the JVM "
                  "before its heap is full.",
                  in_mebibytes(*max_heap),
                  outside > 0 ? fmt::format(", about {} lie outside it", in_mebibytes(outside)) : "",
                  in_mebibytes(container->limit)),
      heap_that_fits(with_full_heap, *max_heap, container->limit)};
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
  const auto limit = memory.container ? memory.container->limit : std::nullopt;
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
       .meaning =
           "The container's memory, without its page cache, grows steadily or has reached 95% of its limit.",
       .advice = "Raise the memory limit or lower -Xmx, and restart the JVM before the kernel kills it.",
       .topics = {Topic::kMemory},
       .resource = Resource::kContainerMemory,
       .sources = {&Facts::resources},
       .needs = {&Figures::resources, &Figures::memory},
       .judge = judge_container_memory_running_out},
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
