#include "exporter/views/memory/memory_route.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "base/clock.h"
#include "base/text.h"
#include "exporter/http/target_parameter.h"
#include "exporter/sampling/memory_reader.h"
#include "exporter/views/memory/memory_json.h"
#include "exporter/views/memory/memory_text.h"
#include "exporter/views/stacks/stack_wording.h"

namespace jvmpulse {
namespace {

// Lets `other` take the place of `reading` if it is newer. Without an earlier one, the older of the two
// serves.
template <typename Reading>
void take_newer_reading(Result<std::shared_ptr<const Reading>>& reading,
                        std::shared_ptr<const Reading>& earlier,
                        const Result<std::shared_ptr<const Reading>>& other) {
  if (!other || !*other) return;
  std::shared_ptr<const Reading> older = reading.optional().value_or(nullptr);
  if (!older || older->at < (*other)->at) {
    reading = other;
  } else {
    older = *other;
  }
  if (!earlier && older && older->at < (*reading)->at) earlier = older;
}

// Where the server has no reading, its source says why.
template <typename Reading>
void explain_lack_of_reading(Result<std::shared_ptr<const Reading>>& reading, FactId fact,
                             const Collected& collected) {
  const auto source = std::ranges::find(collected.sources, fact, &SourceOutcome::fact);
  if (!reading || *reading || source == collected.sources.end() || source->state.reason == Reason::kNone)
    return;
  reading = Problem{source->state.reason, source->state.detail, source->state.own_remedy};
}

HttpResponse memory_response(const MemoryReport& report, bool as_text) {
  const StatusJson json = memory_json(report);
  if (as_text) return {.content_type = "text/plain; charset=utf-8", .body = memory_text(json)};
  return {.content_type = "application/json", .body = serialize_status(json) + '\n'};
}

}  // namespace

void MemoryRoute::configure(const Settings& settings) {
  const std::scoped_lock lock(mutex_);
  settings_ = settings;
}

Route MemoryRoute::route() {
  return {.path = "/api/v1/memory",
          .respond = [this](const HttpRequest& request) { return answer(request); },
          .shows_code = true};
}

HttpResponse MemoryRoute::answer(const HttpRequest& request) try {
  const std::string format = request.parameter("format").value_or("json");
  if (format != "json" && format != "text") return plain_refusal(400, "?format= takes json or text.");
  const std::string latest_only = request.parameter("latest").value_or("0");
  if (latest_only != "0" && latest_only != "1") return plain_refusal(400, "?latest= takes 1 or 0.");
  std::optional<Nanos> duration;
  if (const auto given = request.parameter("seconds")) {
    const int seconds = parse_integer<int>(*given).value_or(0);
    if (seconds < 1 || seconds > kMostSeconds)
      return plain_refusal(400, fmt::format("?seconds= takes a whole number from 1 to {}.", kMostSeconds));
    if (latest_only == "1") return plain_refusal(400, "?latest=1 reads nothing, so it takes no ?seconds=.");
    duration = std::chrono::seconds(seconds);
  }
  const auto snapshot = newest_();
  const MemoryReport latest = latest_report(*snapshot, requested_target(*snapshot, request));
  if (latest_only == "1") return memory_response(latest, format == "text");

  const RequestQuota::Place place = quota_.take(steady_now());
  if (!place) {
    return plain_refusal(
        429,
        fmt::format("Too many requests. jvmpulse traces heaps for {} at once, and after {}, for one in {} s. "
                    "/api/v1/memory?latest=1 gives the last result.",
                    kMostAtOnce, kBurst, kSpacing.count()));
  }
  const Result<MemoryReport> report = new_report(request, latest, duration);
  if (is_stopping_) return plain_refusal(503, "jvmpulse is stopping.");
  if (report) return memory_response(*report, format == "text");
  return plain_refusal(report.failed_with(Reason::kProcessGone) ? 410 : 503,
                       fmt::format("No reading of its memory ({}). {}",
                                   describe(report.problem().reason).name, problem_text(report.problem())));
} catch (const TargetChoiceError& error) {
  return target_refusal(error);
}

MemoryReport MemoryRoute::latest_report(const Snapshot& snapshot, const TargetIdentity& target) {
  const auto find = [&](std::uint64_t id) {
    return std::ranges::find(snapshot.targets, id,
                             [](const TargetSnapshot& each) { return each.identity.id; });
  };
  const Collected& collected = find(target.id)->collected;
  MemoryReport report = memory_report_of(target, collected.figures, steady_now(), wall_now());
  explain_lack_of_reading(report.resident, &Facts::native_memory, collected);
  explain_lack_of_reading(report.trace, &Facts::heap_trace, collected);

  const std::scoped_lock lock(mutex_);
  std::erase_if(taken_, [&](const auto& entry) {
    return !settings_.read_memory || find(entry.first) == snapshot.targets.end();
  });
  if (const auto taken = taken_.find(target.id); taken != taken_.end()) {
    if (!report.earlier_resident) report.earlier_resident = taken->second.earlier_resident;
    if (!report.earlier_trace) report.earlier_trace = taken->second.earlier_trace;
    take_newer_reading(report.resident, report.earlier_resident, taken->second.resident);
    take_newer_reading(report.trace, report.earlier_trace, taken->second.trace);
  }
  return report;
}

Result<MemoryReport> MemoryRoute::new_report(const HttpRequest& request, const MemoryReport& latest,
                                             std::optional<Nanos> duration) {
  std::optional<SourceTarget> target = sampler_.find_target(latest.target.id);
  if (!target) return Problem{.reason = Reason::kProcessGone};
  const auto is_unwanted = [&] {
    return is_stopping_ || (request.has_client_left && request.has_client_left());
  };
  std::unique_lock lock(mutex_);
  const TargetMemoryReader reader(std::move(*target), settings_, is_unwanted);
  lock.unlock();
  Result<MemoryReport> report = take_memory_report(latest.target, reader, duration);
  if (!report) return report;
  if (!duration) {
    report->earlier_resident =
        latest.earlier_resident ? latest.earlier_resident : latest.resident.optional().value_or(nullptr);
    report->earlier_trace =
        latest.earlier_trace ? latest.earlier_trace : latest.trace.optional().value_or(nullptr);
  }
  lock.lock();
  taken_[latest.target.id] = *report;
  return report;
}

}  // namespace jvmpulse
