#pragma once

#include <cstdint>

#include "exporter/record/database.h"

// What keeps a record within its age and size. Each function does a small piece of its work, and returns
// false if none was left. Times are seconds since the Unix epoch.
namespace jvmpulse {

// Drops what ended before `time`, and the surplus of short jobs and of services' states.
bool drop_expired_rows(const Database& database, double time);
// Joins one life's chunks of history that have come of age into one with longer steps.
bool coarsen_history(const Database& database, double now);
// Drops what is worth least. `room` is what all rows together may take.
bool drop_least_worth(const Database& database, std::int64_t room);

}  // namespace jvmpulse
