#include "sources/hotspot/trace/heap_growth.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

namespace jvmpulse {
namespace {

HeapTrace trace_with_holders(std::vector<HeapHolder> holders) {
  ReachableHeap heap{.holders = std::move(holders)};
  for (const HeapHolder& holder : heap.holders) heap.bytes += holder.bytes;
  return {.reachable = std::move(heap)};
}

TEST(GrowthBetweenTraces, PutsASmallGrowingHolderBeforeALargeSteadyOne) {
  const HeapGrowth growth =
      growth_between(trace_with_holders({{.name = "catalogue", .bytes = 900},
                                         {.name = "carts", .bytes = 10, .elements = {"Cart", 5}}}),
                     trace_with_holders({{.name = "catalogue", .bytes = 901},
                                         {.name = "carts", .bytes = 30, .elements = {"Cart", 15}}}));
  EXPECT_EQ(growth.bytes, 21);
  EXPECT_EQ(growth.holders.at(0).now.name, "carts");
  EXPECT_EQ(growth.holders[0].bytes, 20);
  EXPECT_EQ(growth.holders[0].elements, 10);
}

TEST(GrowthBetweenTraces, CountsOfANewcomerToAFullListOnlyWhatItCannotHaveHad) {
  std::vector<HeapHolder> holders(HeapTrace::kMostHolders, {.bytes = 100});
  for (std::size_t index = 0; index < holders.size(); ++index) holders[index].name = std::to_string(index);
  const HeapTrace later = trace_with_holders({{.name = "new", .bytes = 105}});
  EXPECT_EQ(growth_between(trace_with_holders(holders), later).holders.at(0).bytes, 5);
  holders.pop_back();
  EXPECT_EQ(growth_between(trace_with_holders(holders), later).holders.at(0).bytes, 105);
}

TEST(GrowthBetweenTraces, LeadsIntoTheFieldThatGrowsWhileTheElementsStayAsMany) {
  const auto customers_with = [](double notes) {
    return trace_with_holders({{.name = "all",
                                .path = {"all", "photo"},
                                .bytes = 5000 + 10 * notes,
                                .elements = {"Customer", 50},
                                .branches = {{"photo", {"all", "photo"}, 5000, {}},
                                             {"history", {"all", "history"}, 10 * notes, {"Note", notes}}}}});
  };
  const HolderGrowth growth = growth_between(customers_with(10), customers_with(40)).holders.at(0);
  EXPECT_EQ(growth.now.path.back(), "history");
  EXPECT_EQ(growth.now.elements.name, "Note");
  EXPECT_EQ(growth.elements, 30);
}

TEST(GrowthBetweenTraces, GivesClassesAndLoadersWhereThereAreNoHolders) {
  const HeapTrace earlier{.classes = {{"byte[]", 1, 100}, {"Cart", 1, 10}}, .loaders = {{"Plugins", 2, 4}}};
  const HeapTrace later{.classes = {{"byte[]", 1, 90}, {"Cart", 3, 30}}, .loaders = {{"Plugins", 5, 10}}};
  const HeapGrowth growth = growth_between(earlier, later);
  EXPECT_FALSE(growth.bytes);
  ASSERT_EQ(growth.classes.size(), 1U);
  EXPECT_EQ(growth.classes[0].objects, 2);
  EXPECT_EQ(growth.loaders.at(0).loaders, 3);
}

}  // namespace
}  // namespace jvmpulse
