#include "exporter/discovery/target_choice.h"

#include <gmock/gmock.h>

namespace jvmpulse {
namespace {

TEST(TargetChoice, TakesEveryNameThatIsShownAndPrefersTheExactOne) {
  const std::vector<TargetIdentity> targets{
      {.name = "shop", .pid = 7, .labels = {.service = "shop"}},
      {.name = "shop-2", .pid = 8, .labels = {.service = "shop"}},
      {.name = "till", .pid = 9, .labels = {"checkout", "sales", "checkout-x2k8p", "app"}},
      {.name = "Till", .pid = 10, .labels = {.service = "checkout"}}};
  for (const auto& [typed, pid] :
       std::initializer_list<std::pair<const char*, int>>{{"shop", 7},
                                                          {"8", 8},
                                                          {" shop-2 ", 8},
                                                          {"SHOP-2", 8},
                                                          {"shop-8", 8},
                                                          {"shop-2 (pid 8)", 8},
                                                          {"checkout (till)", 9},
                                                          {"checkout (t~", 9},
                                                          {"checkout-x2k8p", 9},
                                                          {"sales/checkout-x2k8p/app", 9},
                                                          {"Till", 10}})
    EXPECT_EQ(choose_target(targets, typed).pid, pid) << typed;
  EXPECT_EQ(targets_named(targets, "checkout").size(), 2U);
  for (const char* typed : {"checkout", "", "sho", "~", "11"})
    EXPECT_THROW(choose_target(targets, typed), TargetChoiceError) << typed;
}

}  // namespace
}  // namespace jvmpulse
