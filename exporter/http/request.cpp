#include "exporter/http/request.h"

#include <civetweb.h>

namespace jvmpulse {

std::optional<std::string> HttpRequest::parameter(const char* name) const {
  std::string value(query.size() + 1, '\0');
  const int length = mg_get_var(query.data(), query.size(), name, value.data(), value.size());
  if (length < 0) return std::nullopt;
  value.resize(static_cast<std::size_t>(length));
  return value;
}

}  // namespace jvmpulse
