#include "findings/outlook.h"

#include <fmt/format.h>

#include "base/format.h"
#include "base/text.h"
#include "model/settings.h"

namespace jvmpulse {

std::string pause_share_words(const Figures& figures) {
  const bool is_running = figures.life.uptime.has_value();
  return fmt::format("Pauses took {:.0f}% of the time{}", 100 * figures.pause_burden->paused,
                     is_running ? " in the last " + time_span(to_seconds(Settings::kGaugeWindow)) : "");
}

const ResourceOutlook* running_out(const Figures& figures, Resource resource) {
  constexpr double kNearlyUsedUp = 0.95;
  const ResourceOutlook* outlook = figures.resources.find(resource);
  if (outlook == nullptr) return nullptr;
  const bool is_used_up = outlook->utilization() >= kNearlyUsedUp && !outlook->is_reclaimed;
  return outlook->exhaustion || is_used_up ? outlook : nullptr;
}

Answer clear_unless_room_is_short(const Figures& figures, Resource resource) {
  constexpr double kShortOfRoom = 0.85;
  const ResourceOutlook* outlook = figures.resources.find(resource);
  const bool is_open = outlook != nullptr && outlook->utilization() >= kShortOfRoom &&
                       !outlook->is_reclaimed &&
                       outlook->watched_seconds < GrowthTrend::Evidence().least_span;
  return is_open ? Answer::too_early() : Answer::clear();
}

Severity severity_of(const ResourceOutlook& outlook, bool hurts) {
  const bool ends_soon =
      outlook.exhaustion && is_end_near(outlook.utilization(), outlook.exhaustion->seconds);
  return ends_soon || hurts ? Severity::kCritical : Severity::kWarning;
}

std::string rough_growth(Resource resource, double per_second) {
  const double per_hour = per_second * 3600 / (is_in_bytes(resource) ? 1 << 20 : 1);
  const std::string_view unit = is_in_bytes(resource) ? " MiB" : "";
  if (per_hour < 1) return fmt::format("{:.1f}{} a day", per_hour * 24, unit);
  if (per_hour < 120) return fmt::format("{:.1f}{} an hour", per_hour, unit);
  if (per_hour < 600) return fmt::format("{:.1f}{} a minute", per_hour / 60, unit);
  return fmt::format("{:.0f}{} a minute", per_hour / 60, unit);
}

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

bool can_trace_heap(const Facts& facts) {
  return facts.heap_trace ||
         describe(facts.heap_trace.problem().reason).availability == Availability::kWarmingUp;
}

std::string way_to_see_heap(const Facts& facts, std::string_view jcmd_command) {
  return can_trace_heap(facts) ? "`jvmpulse memory PID`" : fmt::format("`jcmd PID {}`", jcmd_command);
}

std::string how_to_free(const Culprit& culprit) {
  if (culprit.subject.ends_with("ManagerBase.sessions"))
    return "Shorten the session timeout, or stop opening sessions for clients that keep no cookie";
  // In a remedy, a backquote would begin a command.
  std::string subject = culprit.subject;
  std::erase(subject, '`');
  if (subject.starts_with("local variables"))
    return fmt::format("Find the running method that piles up objects in its {}", subject);
  if (contains(culprit.sentence, "DelayedWorkQueue") || contains(culprit.sentence, "ScheduledFutureTask"))
    return "Cancel the scheduled tasks that are no longer needed, and call setRemoveOnCancelPolicy(true)";
  if (contains(subject, "ThreadPoolExecutor.workQueue"))
    return "Give that executor more threads, or its queue a bound";
  if (contains(culprit.sentence, "> ThreadLocal >") || contains(subject, "threadLocals"))
    return fmt::format("Call remove() on the ThreadLocal {} when a task is done", subject);
  if (contains(culprit.sentence, "ThreadPoolExecutor > "))
    return fmt::format("Give the executor {} more threads, or its queue a bound", subject);
  return culprit.is_holder
             ? fmt::format("Remove from {} what is no longer needed, or give it a bound", subject)
             : fmt::format("Find the code that keeps adding to {}", subject);
}

}  // namespace jvmpulse
