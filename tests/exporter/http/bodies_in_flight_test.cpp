#include "exporter/http/bodies_in_flight.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

using Transfer = BodiesInFlight::Transfer;
constexpr std::size_t kBodyBytes = 4 * BodiesInFlight::kPieceBytes;

std::shared_ptr<const std::string> body_in_flight(std::size_t size = kBodyBytes) {
  return std::make_shared<const std::string>(size, 'x');
}

TEST(BodiesInFlight, PastTheLimitTheBodyThatHasStalledLongestIsFreed) {
  BodiesInFlight bodies(3 * kBodyBytes);
  Transfer prompt(bodies, body_in_flight());
  auto body = body_in_flight();
  const std::weak_ptr<const std::string> of_stalled = body;
  Transfer stalled(bodies, std::move(body));
  Transfer third(bodies, body_in_flight());
  EXPECT_TRUE(prompt.next_piece());
  EXPECT_FALSE(of_stalled.expired());

  Transfer fourth(bodies, body_in_flight());
  EXPECT_TRUE(of_stalled.expired());
  EXPECT_FALSE(stalled.next_piece());
  for (Transfer* each : {&prompt, &third, &fourth}) EXPECT_TRUE(each->next_piece());
}

TEST(BodiesInFlight, ASharedBodyCountsOnceAndAFinishedOneNotAtAll) {
  BodiesInFlight bodies(3 * kBodyBytes);
  Transfer first(bodies, body_in_flight());
  const auto shared = body_in_flight();
  std::list<Transfer> crowd;
  for (int i = 0; i < 10; ++i) {
    crowd.emplace_back(bodies, shared);
    const Transfer finished(bodies, body_in_flight());
  }
  EXPECT_TRUE(first.next_piece());
}

TEST(BodiesInFlight, TwoBodiesOfAnySizeAndAllShortOnesStay) {
  BodiesInFlight bodies(1);
  std::list<Transfer> transfers;
  for (const std::size_t size : {std::size_t{3}, kBodyBytes, kBodyBytes, std::size_t{3}})
    transfers.emplace_back(bodies, body_in_flight(size));
  for (Transfer& each : transfers) EXPECT_TRUE(each.next_piece());
}

}  // namespace
}  // namespace jvmpulse
