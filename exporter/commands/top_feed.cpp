#include "exporter/commands/top_feed.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>

#include "base/text.h"
#include "exporter/commands/record_search.h"
#include "exporter/sampling/sampler.h"
#include "exporter/views/top/top_json.h"

namespace jvmpulse {
namespace {

class SamplingFeed final : public TopFeed {
 public:
  SamplingFeed(const Config& config, const std::string& target)
      : settings_(config.settings),
        sampler_(config),
        typed_(target),
        known_as_(as_known_in(*snapshot_, target, config)) {}

  TopView view(const TopQuery& query) override {
    if (steady_now() - snapshot_->taken_at >= settings_.interval) snapshot_ = sampler_.tick();
    TopView view = top_view(*snapshot_, Watcher::kCommand,
                            {query.target == typed_ ? known_as_ : query.target, query.width});
    view.target = query.target;
    return view;
  }

  StacksReading stacks_of(const std::string& name) override {
    for (const TargetSnapshot& shown : snapshot_->targets) {
      auto found = shown.identity.name == name ? sampler_.find_target(shown.identity.id) : std::nullopt;
      if (!found) continue;
      return [this, identity = shown.identity,
              target = std::move(*found)](const std::function<bool()>& is_unwanted) {
        return pool_stacks_of(StackReader(identity, target, settings_, is_unwanted).dump());
      };
    }
    return {};
  }

 private:
  Settings settings_;
  Sampler sampler_;
  std::shared_ptr<const Snapshot> snapshot_ = sampler_.tick();
  std::string typed_;
  std::string known_as_;
};

// It asks in the background, so that keys work while a server hangs, and goes on when one restarts.
class ServerFeed final : public TopFeed {
 public:
  ServerFeed(const ServerClient& server, TopView first) : server_(server), newest_(std::move(first)) {}
  ServerFeed(const ServerFeed&) = delete;
  ServerFeed& operator=(const ServerFeed&) = delete;
  ~ServerFeed() override { is_over_ = true; }

  TopView view(const TopQuery& query) override {
    constexpr Nanos kBetweenRequests = std::chrono::seconds(1);
    constexpr Nanos kUnnoticedWait = std::chrono::milliseconds(100);
    Nanos patience{};
    if (!answer_.valid() && (query != asked_ || steady_now() - asked_at_ >= kBetweenRequests)) {
      asked_ = query;
      asked_at_ = steady_now();
      answer_ = std::async(std::launch::async, [this, query] { return ask(query); });
      patience = kUnnoticedWait;
    }
    if (answer_.valid() && answer_.wait_for(patience) == std::future_status::ready) newest_ = answer_.get();
    return newest_;
  }

  StacksReading stacks_of(const std::string& name) override {
    return [this, name](const std::function<bool()>& is_unwanted) {
      try {
        const ServerAnswer answer = server_.get({.path = "/api/v1/threads",
                                                 .parameters = {{"target", name}, {"format", "pools"}},
                                                 .work = StackReader::kPatience,
                                                 .is_unwanted = is_unwanted});
        return server_.read_json(answer, read_pool_stacks);
      } catch (const std::runtime_error& error) {
        return unreadable_stacks(printable(error.what()));
      }
    };
  }

 private:
  TopView ask(const TopQuery& query) const try {
    return fetch_top_view(server_, query, [this] { return is_over_.load(); });
  } catch (const std::runtime_error& error) {
    return {.header = "jvmpulse has no answer, and keeps asking", .trouble = printable(error.what())};
  }

  const ServerClient& server_;
  TopView newest_;
  TopQuery asked_;
  Nanos asked_at_{};
  std::atomic<bool> is_over_ = false;
  std::future<TopView> answer_;  // last: its end waits for the thread that uses the others
};

}  // namespace

std::string as_known_in(const Snapshot& snapshot, const std::string& target, const Config& config) {
  std::vector<TargetIdentity> identities(snapshot.targets.size());
  std::ranges::transform(snapshot.targets, identities.begin(), &TargetSnapshot::identity);
  return as_known_here(target, identities, config);
}

std::unique_ptr<TopFeed> make_sampling_feed(const Config& config, const std::string& target) {
  return std::make_unique<SamplingFeed>(config, target);
}

std::unique_ptr<TopFeed> make_server_feed(const ServerClient& server, TopView first) {
  return std::make_unique<ServerFeed>(server, std::move(first));
}

TopView fetch_top_view(const ServerClient& server, const TopQuery& query, std::function<bool()> is_unwanted) {
  const ServerAnswer answer =
      server.get({.path = "/api/v1/top",
                  .parameters = {{"target", query.target},
                                 {"width", query.width ? std::to_string(*query.width) : ""},
                                 {"news", query.wants_news ? "1" : ""}},
                  .is_unwanted = std::move(is_unwanted)});
  TopView view = server.read_json(answer, read_top_view);
  view.target = query.target;
  return view;
}

}  // namespace jvmpulse
