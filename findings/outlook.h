#pragma once

#include <string>
#include <string_view>

#include "model/figures.h"

namespace jvmpulse {

// Null unless it grows steadily or is nearly used up.
const ResourceOutlook* running_out(const Figures& figures, Resource resource);

// "12 MiB a minute".
std::string rough_growth(Resource resource, double per_second);
// How much is in use, and when the rest will be. `subject` begins the sentence, such as "The metaspace
// takes".
std::string use_and_outlook(const ResourceOutlook& outlook, std::string_view subject);

}  // namespace jvmpulse
