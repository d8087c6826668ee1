#pragma once

#include <string>
#include <string_view>

#include "base/directory.h"

namespace jvmpulse {

// The variables that a process started with; none where we may not read them. They may hold passwords.
class Environment {
 public:
  explicit Environment(const Directory& directory, const std::string& file = "environ");

  // Empty if it is not set.
  std::string_view operator[](std::string_view name) const;

 private:
  std::string text_;
};

}  // namespace jvmpulse
