#include "exporter/views/status/history_route.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "exporter/config/yaml_file.h"
#include "exporter/views/status/json_values.h"
#include "exporter/views/status/target_history.h"
#include "exporter/views/text/typed_time.h"

namespace jvmpulse {
namespace {

RecordExtent extent_of_lives(const std::vector<RecordedLife>& lives, const RecordExtent& whole, Seconds now) {
  RecordExtent extent;
  for (const RecordedLife& life : lives) {
    // A life may be older than all that is left of it.
    const double first = std::max(life.first_seen, whole.oldest.value_or(0));
    const double last = life.exit ? life.exit->time : life.is_over ? life.last_seen : now.count();
    extent.oldest = std::min(extent.oldest.value_or(first), first);
    extent.newest = std::max({extent.newest.value_or(0), life.last_seen, last});
  }
  return extent;
}

// Oldest first.
StatusJson recorded_exits_json(const std::vector<RecordedLife>& lives, const RecordQuery& query) {
  StatusJson exits = StatusJson::array();
  for (const RecordedLife& life : lives) {
    const auto& exit = life.exit;
    if (!exit || exit->time < query.since || exit->time > query.until) continue;
    exits.push_back({{"time", json_moment(exit->time)},
                     {"reason", name_of(exit->reason)},
                     {"title", title_of(exit->reason)}});
    if (exits.size() == HistoryRoute::kMostExits) break;
  }
  std::reverse(exits.begin(), exits.end());
  return exits;
}

}  // namespace

Route HistoryRoute::route() {
  return {.path = "/api/v1/history",
          .respond = [this](const HttpRequest& request) { return answer(request, wall_now()); },
          .takes_turn = false};
}

HttpResponse HistoryRoute::answer(const HttpRequest& request, Seconds now) try {
  RecordQuery query{.target = request.parameter("target").value_or("")};
  if (query.target.empty()) return plain_refusal(400, "?target= takes the name of a JVM.");
  const TimeRange range =
      read_time_range(request.parameter("since").value_or(""), request.parameter("until").value_or(""), now);
  const RequestQuota::Place place = quota_.take(steady_now());
  if (!place) {
    return plain_refusal(429,
                         fmt::format("Too many requests. jvmpulse reads {} histories at once, and after {} "
                                     "of them one a second.",
                                     kMostAtOnce, RequestQuota::kBurst));
  }
  const std::vector<RecordedLife> lives = record_.lives(query);
  const RecordExtent extent = extent_of_lives(lives, record_.extent(), now);
  const double newest = extent.newest.value_or(now.count());
  query.until = range.until ? std::min(range.until->count(), newest) : newest;
  query.since =
      range.since ? std::min(range.since->count(), query.until) : query.until - to_seconds(kHistoryLength);

  StatusJson history = recorded_history_json(record_.history(query, kMostSteps));
  history["exits"] = recorded_exits_json(lives, query);
  const auto moment = [](std::optional<double> time) { return time ? json_moment(*time) : StatusJson(); };
  const StatusJson json{{"target", query.target},          {"since", moment(query.since)},
                        {"until", moment(query.until)},    {"oldest", moment(extent.oldest)},
                        {"newest", moment(extent.newest)}, {"history", std::move(history)}};
  return {.content_type = "application/json", .body = serialize_status(json) + '\n'};
} catch (const ConfigError& error) {
  return plain_refusal(400, error.what());
}

}  // namespace jvmpulse
