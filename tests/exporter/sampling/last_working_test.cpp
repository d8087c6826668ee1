#include <gtest/gtest.h>

#include <memory>

#include "exporter/sampling/exit_watch.h"

namespace jvmpulse {
namespace {

TEST(LastWorkingFigures, AreThoseFromBeforeATeardownButNotFromLongAgo) {
  using std::chrono::seconds;
  const auto holding = [](double bytes, std::string_view finding) {
    Figures figures;
    figures.memory.emplace().process = ProcessMemory{.anonymous = bytes};
    figures.findings.push_back({.name = finding});
    return std::make_shared<const Figures>(std::move(figures));
  };
  ExitWatch watch(nullptr);
  const auto torn_down = holding(10, "out_of_memory");
  watch.note_figures(holding(900, "heap_full"), seconds(1));
  watch.note_figures(torn_down, seconds(2));
  EXPECT_EQ(watch.last_working(*torn_down).memory->process->anonymous, 900);
  EXPECT_EQ(watch.last_working(*torn_down).findings.size(), 2U);

  watch.note_figures(torn_down, seconds(60));
  EXPECT_EQ(watch.last_working(*torn_down).memory->process->anonymous, 10);
}

}  // namespace
}  // namespace jvmpulse
