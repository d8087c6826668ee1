#include "collectors/plan.h"

#include <gmock/gmock.h>

#include <stdexcept>

#include "exporter/sampling/collector_table.h"

namespace jvmpulse {
namespace {

std::vector<std::string> planned_for(const std::vector<Plugin>& table, std::string_view wanted) {
  std::vector<std::string> names;
  for (const PlannedPlugin& one :
       plan_plugins(table, [&](const Plugin& plugin) { return plugin.name == wanted; })) {
    names.push_back(std::string(one.plugin.name) + (one.shown ? "" : " (hidden)"));
  }
  return names;
}

TEST(Plan, RunsWhatIsNeededFirstAndHidesIt) {
  const std::vector<Plugin> table{{.name = "finder", .needs = {&Figures::cpu}},
                                  {.name = "unneeded", .gives = {&Figures::heap}},
                                  {.name = "cpu", .needs = {&Figures::entitlement}, .gives = {&Figures::cpu}},
                                  {.name = "limits", .gives = {&Figures::entitlement}}};
  EXPECT_THAT(planned_for(table, "finder"),
              testing::ElementsAre("limits (hidden)", "cpu (hidden)", "finder"));
}

TEST(Plan, RefusesANeedThatIsCircularOrThatNobodyGives) {
  const std::vector<Plugin> table{{.name = "lost", .needs = {&Figures::heap}},
                                  {.name = "loop", .needs = {&Figures::cpu}, .gives = {&Figures::cpu}}};
  EXPECT_THROW(planned_for(table, "lost"), std::logic_error);
  EXPECT_THROW(planned_for(table, "loop"), std::logic_error);
}

TEST(Plan, NoFigureOfTheTableHasTwoGivers) {
  std::vector<FigureId> given;
  for (const Plugin& plugin : all_plugins()) {
    for (const FigureId figure : plugin.gives) {
      EXPECT_TRUE(std::find(given.begin(), given.end(), figure) == given.end()) << plugin.name;
      given.push_back(figure);
    }
  }
}

}  // namespace

}  // namespace jvmpulse
