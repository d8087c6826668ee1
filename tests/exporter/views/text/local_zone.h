#pragma once

#include <cstdlib>
#include <ctime>
#include <optional>
#include <string>

namespace jvmpulse {

// While it lives, local time is that of Berlin. The rule needs no time zone database.
// NOLINTBEGIN(concurrency-mt-unsafe): tests run one at a time
class BerlinTime {
 public:
  BerlinTime() {
    if (const char* zone = std::getenv("TZ")) before_ = zone;
    ::setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    ::tzset();
  }
  BerlinTime(const BerlinTime&) = delete;
  BerlinTime& operator=(const BerlinTime&) = delete;
  ~BerlinTime() {
    before_ ? ::setenv("TZ", before_->c_str(), 1) : ::unsetenv("TZ");
    ::tzset();
  }

 private:
  std::optional<std::string> before_;
};
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace jvmpulse
