#include "exporter/record/attachment_picker.h"

#include <fmt/format.h>

#include <algorithm>

#include "collectors/threads/thread_names.h"
#include "exporter/record/record_view.h"
#include "exporter/views/memory/memory_json.h"
#include "exporter/views/stacks/dump_formats.h"
#include "exporter/views/stacks/profile_formats.h"

namespace jvmpulse {
namespace {

constexpr Nanos kFirstAttachmentGap = std::chrono::seconds(15);
constexpr Nanos kLongestAttachmentGap = std::chrono::hours(6);
constexpr std::size_t kLargestAttachedDump = std::size_t{8} << 20;

// A thread's own name may hold a request.
std::optional<std::string> dump_json_by_pools(const StackOrigin& origin, const ThreadDump& dump) {
  TakenDump taken{.origin = origin, .dump = dump};
  for (ThreadStack& thread : taken.dump.threads)
    thread.name = pool_of_thread(thread.name, origin.thread_rules).name;
  if (VirtualThreads* all = taken.dump.known_virtual_threads()) {
    for (ThreadStack& thread : all->sample) thread.name.clear();
  }
  return dump_json(taken, kLargestAttachedDump);
}

template <typename Reading>
std::shared_ptr<const Reading> reading_or_null(const Result<std::shared_ptr<const Reading>>& fact) {
  return fact ? *fact : nullptr;
}

}  // namespace

void AttachmentPicker::note(const std::string& life, const Facts& facts, const Settings& settings,
                            const Figures& figures) {
  const auto is_new = [&](Origin origin, const std::shared_ptr<const void>& reading) {
    return reading && std::exchange(latest_[origin].reading, reading) != reading;
  };
  const auto offer = [&](Origin origin, AttachmentKind kind, auto make_json) {
    const std::string id = record_id_of(fmt::format("{} {} {}", life, name_of(kind), facts.now.count()));
    latest_[origin].unpicked = {{id, life, kind, to_seconds(facts.wall_time)}, std::move(make_json)};
    latest_[origin].arrived = facts.now;
  };
  const auto origin_at = [&](Nanos moment) {
    return StackOrigin{facts.target, facts.wall_time - (facts.now - moment), settings.thread_rules};
  };

  if (const auto dump = reading_or_null(facts.stacks); is_new(kDump, dump)) {
    offer(kDump, AttachmentKind::kStacks,
          [origin = origin_at(dump->at), dump] { return dump_json_by_pools(origin, *dump); });
  }
  if (const auto profile = reading_or_null(facts.profile); is_new(kProfile, profile)) {
    const TakenProfile taken{origin_at(profile->at - profile->duration), profile};
    offer(kProfile, AttachmentKind::kProfile, [taken] { return flame_graph_json(taken); });
  }
  const bool has_new_trace = is_new(kTrace, figures.leaks.trace);
  if (is_new(kNativeMemory, figures.native.latest) || has_new_trace) {
    const auto make_json = [report = memory_report_of(facts.target, figures, facts.now, facts.wall_time)] {
      return serialize_status(memory_json(report));
    };
    // The newer report has all that the older had.
    const bool has_unpicked_trace = has_new_trace || latest_[kTrace].unpicked;
    latest_[kNativeMemory].unpicked.reset();
    offer(has_unpicked_trace ? kTrace : kNativeMemory, AttachmentKind::kMemory, make_json);
  }
}

void AttachmentPicker::pick(Latest& latest, Picked& picked) {
  if (latest.unpicked) picked.push_back(*std::exchange(latest.unpicked, std::nullopt));
}

void AttachmentPicker::pick_at_opening(Nanos now, Picked& picked) {
  for (Latest& latest : latest_) {
    if (latest.unpicked && to_seconds(now - latest.arrived) <= lead_of(latest.unpicked->about.kind))
      pick(latest, picked);
    latest.due = now;
    latest.gap = kFirstAttachmentGap;
  }
}

void AttachmentPicker::pick_while_open(Nanos now, Picked& picked) {
  for (Latest& latest : latest_) {
    if (!latest.unpicked || latest.arrived != now || now < latest.due) continue;
    pick(latest, picked);
    latest.due = now + latest.gap;
    latest.gap = std::clamp(2 * latest.gap, kFirstAttachmentGap, kLongestAttachmentGap);
  }
}

void AttachmentPicker::pick_at_exit(Picked& picked) {
  for (Latest& latest : latest_) pick(latest, picked);
}

}  // namespace jvmpulse
