#pragma once

#include <ostream>

namespace jvmpulse {

// Where TZ names a zone that this system has no file for, as in the image, glibc would keep UTC and label it
// "Europe". This says so on `warnings`, and makes the zone UTC by name too. Call it before any thread starts.
void settle_time_zone(std::ostream& warnings);

}  // namespace jvmpulse
