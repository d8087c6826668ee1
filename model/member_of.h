#pragma once

#include <bit>
#include <cstddef>

namespace jvmpulse {

// Names one member of `Whole`, whatever its type, so that a table can list them: {&Facts::process}.
template <typename Whole>
class MemberOf {
 public:
  template <typename Part>
  MemberOf(Part Whole::*member) : offset_(std::bit_cast<std::ptrdiff_t>(member)) {}

  bool operator==(const MemberOf&) const = default;

 private:
  std::ptrdiff_t offset_;
};

}  // namespace jvmpulse
