#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jvmpulse {

// What rotation may have added to the name or path of a log. Any of these may be followed by ".gz".
//
//   gc.log.3                  HotSpot, logrotate and Docker
//   gc.log.3.current          JDK 8, while it writes the file
//   gc.log-20260101           logrotate's dateext
//   0.log.20260101-120000     the kubelet
struct RotatedName {
  static RotatedName split(std::string_view name);

  std::string_view live;  // all that comes before
  std::optional<int> number;
  std::string_view date;
  bool is_current = false;
  bool is_compressed = false;
};

// Tells which files belong together. The name alone may not: gc.log.1099 can be a place in a long ring or a
// pid, and a date with a time can be the kubelet's or a start script's. The files beside it settle that.
class Rotations {
 public:
  explicit Rotations(const std::vector<std::string>& names);

  // The part of `name` under which its log is written.
  std::string_view live_name_of(std::string_view name) const;

 private:
  struct Family {
    int numbered = 0;
    bool has_current = false;
    bool has_live = false;
  };

  Family family_of(std::string_view live) const;

  std::map<std::string, Family, std::less<>> families_;  // by live name
};

}  // namespace jvmpulse
