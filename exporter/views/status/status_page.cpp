#include "exporter/views/status/status_page.h"

#include <algorithm>

#include "exporter/views/status/page.h"
#include "exporter/views/status/status_json.h"
#include "exporter/views/status/view_json.h"
#include "exporter/views/wording/fleet_view.h"

namespace jvmpulse {
namespace {

// Oldest first.
StatusJson exits_json(const Snapshot& snapshot, const std::string& name) {
  StatusJson exits = StatusJson::array();
  for (const auto& ended : snapshot.ended) {
    if (ended->identity.name == name) exits.insert(exits.begin(), exit_json(ended->exit));
  }
  return exits;
}

}  // namespace

void StatusPage::record(std::shared_ptr<const Snapshot> snapshot, Nanos interval) {
  const std::scoped_lock lock(mutex_);
  for (const TargetSnapshot& target : snapshot->targets) {
    histories_[target.identity.name].record(*snapshot, target.collected.figures);
  }
  if (histories_.size() > snapshot->targets.size()) forget_ended(snapshot->taken_at);
  newest_.swap(snapshot);
  interval_ = interval;
}

void StatusPage::configure(const Config& config) {
  const std::scoped_lock lock(mutex_);
  search_ = search_sentence(config);
}

void StatusPage::forget_ended(Nanos now) {
  std::vector<decltype(histories_)::iterator> ended;
  for (auto entry = histories_.begin(); entry != histories_.end(); ++entry) {
    if (entry->second.last_seen() != now) ended.push_back(entry);
  }
  std::sort(ended.begin(), ended.end(),
            [](auto left, auto right) { return left->second.last_seen() > right->second.last_seen(); });
  for (std::size_t rank = 0; rank < ended.size(); ++rank) {
    const bool expired = now - ended[rank]->second.last_seen() > kHistoryLength;
    if (expired || rank >= kMaxEndedTargets) histories_.erase(ended[rank]);
  }
}

StatusPage::View StatusPage::view(const std::optional<std::string>& chosen) const {
  const std::scoped_lock lock(mutex_);
  View view{.snapshot = newest_, .interval = interval_, .search = search_};
  for (const auto& [name, history] : histories_) {
    if (history.last_seen() != newest_->taken_at) view.ended.emplace_back(name, history.last_seen());
    if (name == chosen) view.history = history;
  }
  return view;
}

StatusJson StatusPage::status(const std::optional<std::string>& chosen) const {
  const View seen = view(chosen);
  if (!seen.snapshot) return nullptr;
  const Snapshot& snapshot = *seen.snapshot;
  const double to_wall_time = to_seconds(snapshot.wall_time - snapshot.taken_at);
  const std::vector<ShownTarget> shown = shown_targets(snapshot);
  const auto with_detail = [&](StatusJson json, const std::string& name) {
    if (name != chosen) return json;
    if (seen.history) {
      json["history"] = history_json(seen.history->gauges(), seen.history->pauses(), to_wall_time);
      json["history"]["exits"] = exits_json(snapshot, name);
    }
    for (const ShownTarget& target : shown) {
      if (target.identity->name == name) json["view"] = target_view_json(snapshot, target);
    }
    return json;
  };

  StatusJson targets = StatusJson::array();
  for (const TargetSnapshot& target : snapshot.targets) {
    const bool in_full = !chosen || target.identity.name == chosen;
    targets.push_back(
        with_detail(in_full ? target_json(target) : target_summary_json(target), target.identity.name));
  }
  // A log that has gone leaves only a history, and the record of an exit outlasts its history.
  std::map<std::string, StatusJson> ended_by_name;
  for (const ShownTarget& target : shown) {
    if (target.has_ended()) ended_by_name[target.identity->name] = ended_target_json(*target.last_end);
  }
  for (const auto& [name, last_seen] : seen.ended) {
    ended_by_name[name]["name"] = name;
    ended_by_name[name]["last_seen"] = json_moment(to_seconds(last_seen) + to_wall_time);
  }
  StatusJson ended =
      json_array_of(ended_by_name, [&](const auto& entry) { return with_detail(entry.second, entry.first); });
  return {{"version", JVMPULSE_VERSION},
          {"metrics_path", metrics_path_},
          {"time", json_moment(to_seconds(snapshot.wall_time))},
          {"age_seconds", json_figure(to_seconds(now_() - snapshot.taken_at))},
          {"interval_seconds", json_figure(to_seconds(seen.interval))},
          {"machine", machine_json(snapshot.machine)},
          {"targets", std::move(targets)},
          {"ended_targets", std::move(ended)},
          {"view", fleet_view_json(snapshot, shown, seen.search)}};
}

HttpResponse StatusPage::html() {
  return {.content_type = "text/html; charset=utf-8", .body = std::string(status_page_html())};
}

HttpResponse StatusPage::answer(const HttpRequest& request) const {
  return {.content_type = "application/json",
          .body = serialize_status(status(request.parameter("target"))) + '\n'};
}

}  // namespace jvmpulse
