#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace jvmpulse {

// Takes an ISO 8601 date and time off the front of `text`, and gives the time since the Unix epoch:
// "2026-01-31T02:30:05,123+0100", "2026-01-31 02:30 UTC", "2026-01-31". A time with no zone counts as UTC.
// Leaves `text` as it was if it begins with no date, or with one that has less than `least`.
enum class DateDetail { kDay, kSecond };
std::optional<std::chrono::duration<double>> take_date(std::string_view& text, DateDetail least);

}  // namespace jvmpulse
