#include "sources/linux/proc/environment.h"

#include "base/text.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMaxEnvironmentBytes = std::size_t{8} << 20;

}  // namespace

Environment::Environment(const Directory& directory, const std::string& file)
    : text_(directory.read_kernel_file(file, kMaxEnvironmentBytes).optional().value_or("")) {}

std::string_view Environment::operator[](std::string_view name) const {
  for (std::string_view rest = text_; !rest.empty();) {
    std::string_view setting = next_field(rest, '\0');
    if (next_field(setting, '=') == name) return setting;
  }
  return {};
}

}  // namespace jvmpulse
