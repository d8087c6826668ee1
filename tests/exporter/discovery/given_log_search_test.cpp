#include "exporter/discovery/given_log_search.h"

#include <gtest/gtest.h>

#include <future>
#include <thread>

namespace jvmpulse {
namespace {

TEST(GivenLogSearchConcurrent, AGlobThatHangsHoldsNothingUpAndIsHeardLater) {
  std::promise<void> mended;
  GivenLogSearch search(std::chrono::milliseconds(20),
                        [gate = mended.get_future().share()](const auto&, const auto&) {
                          gate.wait();
                          return std::vector<UnownedLog>{{.name = "late"}};
                        });
  for (int tick = 0; tick < 3; ++tick)
    EXPECT_TRUE(search.assign({"/hung/*"}, {}).failed_with(Reason::kBlocked));
  mended.set_value();
  Result<std::vector<UnownedLog>> logs;
  while (!(logs = search.assign({"/hung/*"}, {}))) std::this_thread::yield();
  EXPECT_EQ(logs->at(0).name, "late");
}

}  // namespace

}  // namespace jvmpulse
