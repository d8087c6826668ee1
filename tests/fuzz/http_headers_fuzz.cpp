#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "exporter/http/listen_address.h"
#include "exporter/http/passwords.h"
#include "exporter/http/request.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  jvmpulse::accepts_gzip(text);
  jvmpulse::parse_basic_credentials(text);
  jvmpulse::is_usable_bcrypt_hash(text);
  try {
    jvmpulse::parse_listen_address(text);
  } catch (const std::runtime_error&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
