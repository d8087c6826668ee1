#pragma once

#include <functional>
#include <memory>
#include <string>

#include "exporter/client/server_client.h"
#include "exporter/config/config.h"
#include "exporter/views/top/stacks_screen.h"
#include "exporter/views/top/top_view.h"

namespace jvmpulse {

// Where the live `top` gets what it shows.
class TopFeed {
 public:
  // It runs on another thread, and ends early when its argument says that nobody waits any more.
  using StacksReading = std::function<PoolStacks(const std::function<bool()>&)>;

  virtual ~TopFeed() = default;
  // The newest that it has. While a server has not answered, that may be for an earlier query.
  virtual TopView view(const TopQuery& query) = 0;
  // Empty for a target that is known to have ended. It may be used for as long as the feed lives.
  virtual StacksReading stacks_of(const std::string& name) = 0;
};

// as_known_here() among the targets of a snapshot.
std::string as_known_in(const Snapshot& snapshot, const std::string& target, const Config& config);

// `target` is the command's TARGET.
std::unique_ptr<TopFeed> make_sampling_feed(const Config& config, const std::string& target);
// `first` is shown until the next answer.
std::unique_ptr<TopFeed> make_server_feed(const ServerClient& server, TopView first);

TopView fetch_top_view(const ServerClient& server, const TopQuery& query,
                       std::function<bool()> is_unwanted = {});

}  // namespace jvmpulse
