#pragma once

#include <string_view>

#include "exporter/views/wording/shown_target.h"
#include "exporter/views/wording/table.h"

// Each has no rows while its figures are unknown.
namespace jvmpulse {

Table pools_table(const Figures& figures);
Table threads_table(const Figures& figures);
Table pauses_table(const ShownTarget& target);
Table resources_table(const ShownTarget& target);
Table sizing_table(const Figures& figures);

std::string_view title_of(Resource resource);
// Such as "the JVM's counters".
std::string_view title_of(PauseSource source);

}  // namespace jvmpulse
