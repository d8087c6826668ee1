#include <cstdint>
#include <cstdlib>

#include "exporter/config/config_origin.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvmpulse;
  try {
    Config config;
    apply_config_file(parse_yaml(std::string(data, data + size), "fuzz.yml"), config);
    if (config.settings.interval <= Nanos::zero()) std::abort();
  } catch (const ConfigError& error) {
    if (!std::string_view(error.what()).starts_with("fuzz.yml:")) std::abort();
  }
  return 0;
}
