#include "exporter/views/top/command_routes.h"

#include <fmt/format.h>

#include "base/clock.h"
#include "base/format.h"
#include "base/text.h"
#include "exporter/views/check/check_report.h"
#include "exporter/views/top/top_json.h"

namespace jvmpulse {

void CommandRoutes::configure(const Config& config) {
  auto copy = std::make_shared<const Config>(config);
  const std::scoped_lock lock(mutex_);
  config_.swap(copy);
}

template <typename Render>
HttpResponse CommandRoutes::answer(const HttpRequest& request, Render render) const {
  // Old figures would pass for an all-clear.
  constexpr Nanos kLongestDelay = std::chrono::minutes(1);
  constexpr std::size_t kWidest = 65535;
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Config> config = config_;
  lock.unlock();

  const std::optional<std::string> given = request.parameter("width");
  const ScreenWidth width = given ? parse_integer<std::size_t>(*given).value_or(0) : ScreenWidth();
  if (width && (*width == 0 || *width > kWidest))
    return plain_refusal(400, fmt::format("?width= takes a whole number from 1 to {}.", kWidest));
  const std::shared_ptr<const Snapshot> snapshot = newest_();
  if (const Nanos age = steady_now() - snapshot->taken_at; age > config->settings.interval + kLongestDelay)
    return plain_refusal(503, fmt::format("Sampling has stalled for {}.", time_span(to_seconds(age))));
  return {.content_type = "application/json",
          .body = serialize_status(render(*snapshot, *config, width)) + '\n'};
}

std::vector<Route> CommandRoutes::routes() const {
  const auto top = [this](const HttpRequest& request) {
    return answer(request, [&](const Snapshot& snapshot, const Config& /*config*/, ScreenWidth width) {
      const TopQuery query{request.parameter("target").value_or(""), width,
                           request.parameter("news").has_value()};
      return top_view_json(top_view(snapshot, Watcher::kServer, query));
    });
  };
  const auto check = [this](const HttpRequest& request) {
    return answer(request, [](const Snapshot& snapshot, const Config& config, ScreenWidth width) {
      return check_report_json(check_report(snapshot, config, Watcher::kServer, width));
    });
  };
  return {{.path = "/api/v1/top", .respond = top}, {.path = "/api/v1/check", .respond = check}};
}

}  // namespace jvmpulse
