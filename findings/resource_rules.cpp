#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "base/format.h"
#include "findings/rules.h"

namespace jvmpulse {
namespace {

constexpr double kNearlyUsedUp = 0.95;

std::string rough_growth(Resource resource, double per_second) {
  const double per_hour = per_second * 3600 / (is_in_bytes(resource) ? 1 << 20 : 1);
  const std::string_view unit = is_in_bytes(resource) ? " MiB" : "";
  if (per_hour < 1) return fmt::format("{:.1f}{} a day", per_hour * 24, unit);
  if (per_hour < 600) return fmt::format("{:.1f}{} an hour", per_hour, unit);
  return fmt::format("{:.0f}{} a minute", per_hour / 60, unit);
}

// Null unless it grows steadily or is nearly used up.
const ResourceOutlook* running_out(const Figures& figures, Resource resource) {
  const ResourceOutlook* outlook = figures.resources.find(resource);
  return outlook != nullptr && (outlook->exhaustion || outlook->utilization() >= kNearlyUsedUp) ? outlook
                                                                                                : nullptr;
}

// `subject` begins the sentence, such as "The metaspace takes".
std::string use_and_outlook(const ResourceOutlook& outlook, std::string_view subject) {
  const double used = outlook.utilization() * outlook.limit;
  const std::string use = is_in_bytes(outlook.resource)
                              ? fmt::format("{} {}", subject, share_in_mebibytes(used, outlook.limit))
                              : fmt::format("{} {:.0f} of {:.0f}", subject, used, outlook.limit);
  if (!outlook.exhaustion) return use + '.';
  return fmt::format("{}, and has grown by {} for {}. At that rate the limit is reached in about {}.", use,
                     rough_growth(outlook.resource, outlook.exhaustion->growth_per_second),
                     time_span(outlook.exhaustion->window_seconds), time_span(outlook.exhaustion->seconds));
}

std::optional<Diagnosis> diagnose_limit(const Figures& figures, Resource resource, std::string_view subject,
                                        std::string_view if_growing, std::string_view if_level) {
  const ResourceOutlook* outlook = running_out(figures, resource);
  if (outlook == nullptr) return std::nullopt;
  return Diagnosis{use_and_outlook(*outlook, subject),
                   std::string(outlook->exhaustion ? if_growing : if_level)};
}

// What the container holds with a full heap must leave a tenth of its limit free.
std::string heap_that_fits(double with_full_heap, double max_heap, double limit) {
  const double fitting = 0.9 * limit - (with_full_heap - max_heap);
  const std::string raise = "the memory limit to " + in_mebibytes(with_full_heap / 0.9);
  if (fitting < limit / 4) return fmt::format("Raise {}.", raise);
  return fmt::format("Set {}, or raise {} if the application needs its heap.", heap_flag(fitting), raise);
}

constexpr std::string_view kFindClassLeak =
    "Find the class loaders that pile up with jcmd PID VM.classloader_stats, and restart the JVM in time.";

}  // namespace

std::optional<Diagnosis> diagnose_heap_growth(const Figures& figures) {
  const HeapOutlookFigures& outlook = figures.heap_outlook;
  const auto& growth = outlook.growth ? outlook.growth : outlook.suspected_growth;
  if (!growth || !figures.heap.max) return std::nullopt;
  const std::string forecast =
      fmt::format("grows by {}. At that rate the heap of {} is full in about {}.",
                  rough_growth(Resource::kHeap, growth->bytes_per_second), in_mebibytes(*figures.heap.max),
                  time_span(growth->seconds_until_full));
  if (outlook.growth) {
    return Diagnosis{
        "The heap that survives old collections " + forecast,
        "Find what grows by comparing two runs of jcmd PID GC.class_histogram, and restart the JVM "
        "before the heap is full."};
  }
  return Diagnosis{
      "The old space " + forecast + " It is not yet known to be a leak: it may be garbage.",
      "Wait for the next collection of old objects, or settle it now with jcmd PID GC.class_histogram, "
      "which pauses the JVM for a full collection."};
}

std::optional<Diagnosis> diagnose_container_memory(const Figures& figures) {
  const ResourceOutlook* outlook = running_out(figures, Resource::kContainerMemory);
  if (outlook == nullptr || !figures.memory) return std::nullopt;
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
        "two runs of jcmd PID VM.native_memory. Growth that they do not show is a native library's."};
  }
  if (outlook->exhaustion) evidence += " The growth is the heap's, whose maximum does not fit.";
  return Diagnosis{evidence, heap_that_fits(*with_full_heap, *memory.max_heap, outlook->limit)};
}

std::optional<Diagnosis> diagnose_heap_beyond_limit(const Figures& figures) {
  const ResourceOutlook* container = figures.resources.find(Resource::kContainerMemory);
  // A native leak makes any heap too large in the end.
  if (container == nullptr || !figures.memory || figures.resources.container_grows_outside_heap)
    return std::nullopt;
  const auto max_heap = figures.memory->max_heap;
  if (!max_heap) return std::nullopt;
  const double with_full_heap = figures.memory->container_with_full_heap().value_or(*max_heap);
  if (with_full_heap < container->limit) return std::nullopt;
  const double outside = with_full_heap - *max_heap;
  return Diagnosis{
      fmt::format("The heap may grow to {}{}, and the container's limit is {}. The kernel would kill the JVM "
                  "before its heap is full.",
                  in_mebibytes(*max_heap),
                  outside > 0 ? fmt::format(", about {} lie outside it", in_mebibytes(outside)) : "",
                  in_mebibytes(container->limit)),
      heap_that_fits(with_full_heap, *max_heap, container->limit)};
}

std::optional<Diagnosis> diagnose_metaspace(const Figures& figures) {
  return diagnose_limit(figures, Resource::kMetaspace, "The metaspace takes", kFindClassLeak,
                        "Raise -XX:MaxMetaspaceSize.");
}

std::optional<Diagnosis> diagnose_class_space(const Figures& figures) {
  return diagnose_limit(figures, Resource::kClassSpace, "The class space takes", kFindClassLeak,
                        "Raise -XX:CompressedClassSpaceSize.");
}

std::optional<Diagnosis> diagnose_direct_memory(const Figures& figures) {
  // Dead buffers may fill it: the JVM collects them when it needs the room.
  const ResourceOutlook* outlook = figures.resources.find(Resource::kDirectMemory);
  if (outlook == nullptr || !outlook->exhaustion) return std::nullopt;
  return Diagnosis{use_and_outlook(*outlook, "Direct memory takes"),
                   "Find what holds the instances of java.nio.DirectByteBuffer in a heap dump, and restart "
                   "the JVM in time."};
}

std::optional<Diagnosis> diagnose_code_cache(const Figures& figures) {
  constexpr std::string_view kRemedy =
      "Raise -XX:ReservedCodeCacheSize: when it is full, the JVM stops compiling.";
  return diagnose_limit(figures, Resource::kCodeCache, "The code cache takes", kRemedy, kRemedy);
}

std::optional<Diagnosis> diagnose_thread_limit(const Figures& figures) {
  const bool of_cgroup = figures.resources.thread_limit == ThreadAllowance::Limit::kPidsMax;
  return diagnose_limit(
      figures, Resource::kThreads,
      of_cgroup ? "The cgroup's count of threads (pids.max) is"
                : "The JVM's count of threads (RLIMIT_NPROC) is",
      "Find the pool that grows in jvmpulse_threads or jcmd PID Thread.print, and give it a bound.",
      of_cgroup ? "Raise pids.max: the kubelet's podPidsLimit, or systemd's TasksMax."
                : "Raise RLIMIT_NPROC: ulimit -u, or systemd's LimitNPROC.");
}

std::optional<Diagnosis> diagnose_file_descriptors(const Figures& figures) {
  return diagnose_limit(figures, Resource::kFileDescriptors, "The count of open descriptors is",
                        "See what is not being closed with ls -l /proc/PID/fd, and restart the JVM in time.",
                        "See what is open with ls -l /proc/PID/fd. If all of it is needed, raise ulimit -n "
                        "or systemd's LimitNOFILE.");
}

}  // namespace jvmpulse
