#pragma once

#include <string>
#include <string_view>

#include "collectors/heap/holder_words.h"
#include "findings/rule.h"

namespace jvmpulse {

// "Pauses took 30% of the time in the last 15 s", from `pause_burden`. A replay names its own stretch.
std::string pause_share_words(const Figures& figures);

// Null unless it grows steadily or is nearly used up.
const ResourceOutlook* running_out(const Figures& figures, Resource resource);
// For one that is not running out: clear, or too early while it has little room and its trend is not known.
Answer clear_unless_room_is_short(const Figures& figures, Resource resource);
// Critical if its end is near, or if the lack of it `hurts` already.
Severity severity_of(const ResourceOutlook& outlook, bool hurts);

// "12 MiB a minute".
std::string rough_growth(Resource resource, double per_second);
// How much is in use, and when the rest will be. `subject` begins the sentence, such as "The metaspace
// takes".
std::string use_and_outlook(const ResourceOutlook& outlook, std::string_view subject);

// Whether `jvmpulse memory` would work. Reads Facts::heap_trace.
bool can_trace_heap(const Facts& facts);
// A command in backquotes: `jvmpulse memory`, or where that cannot read the JVM, this one of jcmd's. Reads
// Facts::heap_trace.
std::string way_to_see_heap(const Facts& facts, std::string_view jcmd_command);
// The start of a remedy, without a full stop.
std::string how_to_free(const Culprit& culprit);

}  // namespace jvmpulse
