#include "exporter/record/save_pace.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

// In an hour in which that resource's use rises from none to all.
int saves_while_filling(std::optional<Resource> resource) {
  constexpr int kHour = 3600;
  SavePace pace;
  int saves = 0;
  for (int second = 0; second < kHour; ++second) {
    Figures figures;
    if (resource)
      figures.resources.outlooks.push_back({.resource = *resource, .used = 1.0 * second, .limit = kHour});
    if (pace.at(std::chrono::seconds(second), figures, {}) != SavePace::Due::kNothing) ++saves;
  }
  return saves;
}

TEST(SavePace, AJvmIsSavedForItsOwnGrowthAndNotForItsNeighbours) {
  const int quiet = saves_while_filling(std::nullopt);
  EXPECT_LT(quiet, 20);
  EXPECT_GE(saves_while_filling(Resource::kMetaspace), 50);
  EXPECT_EQ(saves_while_filling(Resource::kMachineMemory), quiet);
}

}  // namespace
}  // namespace jvmpulse
