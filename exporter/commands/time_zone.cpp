#include "exporter/commands/time_zone.h"

#include <re2/re2.h>

#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <string>
#include <system_error>

#include "base/text.h"

namespace jvmpulse {

void settle_time_zone(std::ostream& warnings) {
  const char* given = ::secure_getenv("TZ");
  if (given == nullptr) return;
  const std::string zone(*given == ':' ? given + 1 : given);
  const char* folder = ::secure_getenv("TZDIR");
  const auto file =
      std::filesystem::path(folder != nullptr && *folder != '\0' ? folder : "/usr/share/zoneinfo") / zone;
  const bool is_rule = RE2::PartialMatch(zone, R"(^(?:[A-Za-z]{3,}|<[\w+-]{3,}>)[+-]?\d)");
  if (std::error_code absent; is_rule || std::filesystem::is_regular_file(file, absent)) return;
  if (!RE2::FullMatch(zone, "|/etc/localtime|(?:Etc/)?(?:UTC|GMT)")) {
    warnings
        << "jvmpulse: times are in UTC, because TZ=" << printable(zone)
        << " names no zone that is installed here; a rule such as TZ=CET-1CEST,M3.5.0,M10.5.0/3 needs none\n";
  }
  ::setenv("TZ", "UTC0", 1);  // NOLINT(concurrency-mt-unsafe): no other thread runs yet
  ::tzset();                  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace jvmpulse
