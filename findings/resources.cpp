// What has a limit of its own, and is running out.

#include <fmt/format.h>

#include "findings/families.h"
#include "findings/outlook.h"

namespace jvmpulse {
namespace {

constexpr Check kMetaspaceCheck{"metaspace", "the metaspace"};
constexpr Check kDirectMemoryCheck{"direct_memory", "direct memory"};
constexpr Check kThreadLimitCheck{"thread_limit", "the limit of threads"};
constexpr Check kDescriptorsCheck{"file_descriptors", "file descriptors"};
constexpr Check kMappingsCheck{"mappings", "memory mappings"};

Answer judge_limit(const Facts& facts, const Figures& figures, Resource resource, std::string_view subject,
                   std::string_view if_growing, std::string_view if_level) {
  constexpr double kUsedUp = 0.99;
  if (!facts.resources) return facts.resources.problem();
  const ResourceOutlook* outlook = running_out(figures, resource);
  if (outlook == nullptr) return clear_unless_room_is_short(figures, resource);
  // What is counted is refused at its limit. Memory may be freed then, or else there is an OutOfMemoryError.
  const bool hurts = !is_in_bytes(resource) && outlook->utilization() >= kUsedUp;
  return Diagnosis{.evidence = use_and_outlook(*outlook, subject),
                   .remedy = std::string(outlook->exhaustion ? if_growing : if_level),
                   .severity = severity_of(*outlook, hurts)};
}

// Seconds over which it has grown.
std::optional<double> growth_window_of(const Figures& figures, Resource resource) {
  const ResourceOutlook* outlook = figures.resources.find(resource);
  if (outlook == nullptr || !outlook->exhaustion) return std::nullopt;
  return outlook->exhaustion->window_seconds;
}

void name_culprit(Diagnosis& diagnosis, const std::optional<Culprit>& culprit) {
  if (!culprit) return;
  diagnosis.evidence += ' ' + culprit->sentence;
  diagnosis.remedy = fmt::format("{}. Until then, restart the JVM in time.", how_to_free(*culprit));
  diagnosis.subject = culprit->subject;
}

Answer judge_class_memory(const Facts& facts, const Figures& figures, Resource resource,
                          std::string_view subject, std::string_view if_level) {
  if (!facts.jvm_stats) return facts.jvm_stats.problem();
  Answer answer = judge_limit(facts, figures, resource, subject, "", if_level);
  if (!answer.diagnosis) return answer;
  const auto window = growth_window_of(figures, resource);
  if (window) {
    answer.diagnosis->remedy =
        fmt::format("Find the class loaders that pile up with {}, and restart the JVM in time.",
                    way_to_see_heap(facts, "VM.classloader_stats"));
  }
  name_culprit(*answer.diagnosis, culprit_of_classes(figures.leaks, window));
  return answer;
}

Answer judge_metaspace_running_out(const Facts& facts, const Figures& figures) {
  return judge_class_memory(facts, figures, Resource::kMetaspace, "The metaspace takes",
                            "Raise -XX:MaxMetaspaceSize.");
}

Answer judge_class_space_running_out(const Facts& facts, const Figures& figures) {
  return judge_class_memory(facts, figures, Resource::kClassSpace, "The class space takes",
                            "Raise -XX:CompressedClassSpaceSize.");
}

Answer judge_direct_memory_running_out(const Facts& facts, const Figures& figures) {
  if (!facts.hotspot) return facts.hotspot.problem();
  if (!facts.hotspot->buffers) return facts.hotspot->buffers.problem();
  if (figures.hotspot.direct_memory_unread) return *figures.hotspot.direct_memory_unread;
  constexpr std::string_view kRemedy =
      "Find what holds the instances of java.nio.DirectByteBuffer in a heap dump, and restart the JVM in "
      "time.";
  Answer answer =
      judge_limit(facts, figures, Resource::kDirectMemory, "Direct memory takes", kRemedy, kRemedy);
  if (answer.diagnosis) {
    name_culprit(*answer.diagnosis,
                 culprit_of_buffers(figures.leaks, growth_window_of(figures, Resource::kDirectMemory)));
  }
  return answer;
}

Answer judge_code_cache_running_out(const Facts& facts, const Figures& figures) {
  constexpr std::string_view kRemedy =
      "Raise -XX:ReservedCodeCacheSize: when it is full, the JVM stops compiling.";
  if (!facts.hotspot) return facts.hotspot.problem();
  if (!facts.hotspot->code_cache) return facts.hotspot->code_cache.problem();
  Answer answer = judge_limit(facts, figures, Resource::kCodeCache, "The code cache takes", kRemedy, kRemedy);
  // A JVM runs on with a full code cache, and mostly makes room in it.
  if (answer.diagnosis) answer.diagnosis->severity = Severity::kWarning;
  return answer;
}

Answer judge_threads_running_out(const Facts& facts, const Figures& figures) {
  const bool of_cgroup = figures.resources.thread_limit == ThreadAllowance::Limit::kPidsMax;
  if (!facts.resources) return facts.resources.problem();
  const auto& threads = facts.resources->threads;
  if (threads && threads->may_be_used_up_unseen && running_out(figures, Resource::kThreads) == nullptr)
    return Problem{.reason = Reason::kUserThreadsHidden};
  return judge_limit(
      facts, figures, Resource::kThreads,
      of_cgroup ? "The cgroup's count of threads (pids.max) is"
                : "Its user's count of threads (RLIMIT_NPROC) is",
      "Find the pool that grows in jvmpulse_threads or `jvmpulse threads PID`, and give it a bound.",
      of_cgroup ? "Raise pids.max: the kubelet's podPidsLimit, or systemd's TasksMax."
                : "Raise RLIMIT_NPROC: ulimit -u, or systemd's LimitNPROC.");
}

Answer judge_file_descriptors_running_out(const Facts& facts, const Figures& figures) {
  if (!facts.resources) return facts.resources.problem();
  if (!facts.resources->file_descriptors) return facts.resources->file_descriptors.problem();
  return judge_limit(facts, figures, Resource::kFileDescriptors, "The count of open descriptors is",
                     "See what is not being closed with `ls -l /proc/PID/fd`, and restart the JVM in time.",
                     "See what is open with `ls -l /proc/PID/fd`. If all of it is needed, raise ulimit -n "
                     "or systemd's LimitNOFILE.");
}

Answer judge_mappings_running_out(const Facts& facts, const Figures& figures) {
  if (!facts.resources) return facts.resources.problem();
  if (!facts.resources->mappings) return facts.resources->mappings.problem();
  return judge_limit(facts, figures, Resource::kMappings,
                     "The count of memory mappings (vm.max_map_count) is",
                     "See what piles up with `cat /proc/PID/maps`. Raising the machine's vm.max_map_count "
                     "buys time, and needs no restart.",
                     "Raise the machine's vm.max_map_count, which needs no restart: the JVM dies when a "
                     "mapping that it needs is refused.");
}

}  // namespace

std::vector<Rule> resources_rules() {
  return {
      {.name = "metaspace_running_out",
       .title = "The metaspace is running out",
       .severity = Severity::kWarning,
       .check = kMetaspaceCheck,
       .meaning = "The metaspace grows steadily, or has reached 95% of its limit, beyond a height from which "
                  "it was seen emptied. The subject is what holds the class loaders. Critical from 70% with "
                  "under an hour left.",
       .advice = "Let go of the class loaders that pile up, or raise -XX:MaxMetaspaceSize.",
       .resource = Resource::kMetaspace,
       .sources = {&Facts::resources, &Facts::jvm_stats, &Facts::heap_trace},
       .needs = {&Figures::resources, &Figures::leaks},
       .judge = judge_metaspace_running_out},
      {.name = "class_space_running_out",
       .title = "The class space is running out",
       .severity = Severity::kWarning,
       .check = kMetaspaceCheck,
       .meaning = "The compressed class space grows steadily, or has reached 95% of its limit, beyond a "
                  "height from which it was seen emptied. The subject is what holds the class loaders. "
                  "Critical from 70% with under an hour left.",
       .advice = "Let go of the class loaders that pile up, or raise -XX:CompressedClassSpaceSize.",
       .resource = Resource::kClassSpace,
       .sources = {&Facts::resources, &Facts::jvm_stats, &Facts::heap_trace},
       .needs = {&Figures::resources, &Figures::leaks},
       .judge = judge_class_space_running_out},
      {.name = "direct_memory_running_out",
       .title = "Direct memory is running out",
       .severity = Severity::kWarning,
       .check = kDirectMemoryCheck,
       .meaning = "The direct memory that survives collections grows steadily. The subject is what holds the "
                  "buffers. Critical from 70% with under "
                  "an hour left.",
       .advice = "Let go of the direct buffers that pile up, and restart the JVM in time.",
       .resource = Resource::kDirectMemory,
       .sources = {&Facts::resources, &Facts::hotspot},
       .needs = {&Figures::resources, &Figures::hotspot, &Figures::leaks},
       .judge = judge_direct_memory_running_out},
      {.name = "threads_running_out",
       .title = "It is running out of threads",
       .severity = Severity::kWarning,
       .check = kThreadLimitCheck,
       .meaning = "The count of threads grows steadily, or has reached 95% of its limit. Critical from 70% "
                  "with under an hour left, or at 99%.",
       .advice = "Bound the pool that grows, or raise the limit.",
       .resource = Resource::kThreads,
       .sources = {&Facts::resources},
       .needs = {&Figures::resources},
       .judge = judge_threads_running_out},
      {.name = "file_descriptors_running_out",
       .title = "It is running out of file descriptors",
       .severity = Severity::kWarning,
       .check = kDescriptorsCheck,
       .meaning = "The count of open descriptors grows steadily, or has reached 95% of its limit. Critical "
                  "from 70% with under an hour left, or at 99%.",
       .advice = "Find what is not being closed, or raise the limit.",
       .resource = Resource::kFileDescriptors,
       .sources = {&Facts::resources},
       .needs = {&Figures::resources},
       .judge = judge_file_descriptors_running_out},
      {.name = "mappings_running_out",
       .title = "It is running out of memory mappings",
       .severity = Severity::kWarning,
       .check = kMappingsCheck,
       .meaning = "The count of memory mappings grows steadily, or has reached 95% of its limit. Critical "
                  "from 70% with under an hour left, or at 99%.",
       .advice = "Find what stays mapped, or raise vm.max_map_count.",
       .resource = Resource::kMappings,
       .sources = {&Facts::resources},
       .needs = {&Figures::resources},
       .judge = judge_mappings_running_out},
      {.name = "code_cache_running_out",
       .title = "The code cache is running out",
       .severity = Severity::kWarning,
       .check = kCodeCacheCheck,
       .meaning = "The code cache grows steadily, or has reached 95% of its limit, beyond a height from "
                  "which it was seen emptied.",
       .advice = "Raise -XX:ReservedCodeCacheSize.",
       .resource = Resource::kCodeCache,
       .sources = {&Facts::resources, &Facts::hotspot},
       .needs = {&Figures::resources},
       .judge = judge_code_cache_running_out},
  };
}

}  // namespace jvmpulse
