#include "exporter/views/status/status_page.h"

#include <algorithm>

#include "exporter/views/status/page.h"
#include "exporter/views/status/status_json.h"

namespace jvmpulse {

void StatusPage::record(std::shared_ptr<const Snapshot> snapshot, Nanos interval) {
  const std::scoped_lock lock(mutex_);
  for (const TargetSnapshot& target : snapshot->targets) {
    histories_[target.identity.name].record(*snapshot, target.collected.figures);
  }
  if (histories_.size() > snapshot->targets.size()) forget_ended(snapshot->taken_at);
  newest_.swap(snapshot);
  interval_ = interval;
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
  View view{.snapshot = newest_, .interval = interval_};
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
  const auto with_history = [&](StatusJson target, const std::string& name) {
    if (name == chosen) {
      target["history"] = history_json(seen.history->gauges(), seen.history->pauses(), to_wall_time);
    }
    return target;
  };

  StatusJson targets = StatusJson::array();
  for (const TargetSnapshot& target : snapshot.targets) {
    const bool in_full = !chosen || target.identity.name == chosen;
    targets.push_back(
        with_history(in_full ? target_json(target) : target_summary_json(target), target.identity.name));
  }
  StatusJson ended = StatusJson::array();
  for (const auto& [name, last_seen] : seen.ended) {
    ended.push_back(with_history(
        {{"name", name}, {"last_seen", json_moment(to_seconds(last_seen) + to_wall_time)}}, name));
  }
  return {{"version", JVMPULSE_VERSION},
          {"metrics_path", metrics_path_},
          {"time", json_moment(to_seconds(snapshot.wall_time))},
          {"age_seconds", json_figure(to_seconds(now_() - snapshot.taken_at))},
          {"interval_seconds", json_figure(to_seconds(seen.interval))},
          {"machine", machine_json(snapshot.machine)},
          {"targets", std::move(targets)},
          {"ended_targets", std::move(ended)}};
}

HttpResponse StatusPage::html() {
  return {.content_type = "text/html; charset=utf-8", .body = std::string(status_page_html())};
}

HttpResponse StatusPage::answer(const HttpRequest& request) const {
  return {.content_type = "application/json",
          .body = serialize_status(status(request.parameter("target"))) + '\n'};
}

}  // namespace jvmpulse
