#include <cstddef>
#include <cstdint>

#include "sources/jvm/gclog/locate/log_options.h"
#include "sources/jvm/gclog/tail/log_names.h"
#include "sources/jvm/launch/jvm_options.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvmpulse;
  const LogOptions options = parse_log_options(split_options({reinterpret_cast<const char*>(data), size}));
  const std::string name = split_path(options.file.value_or("")).name;
  names_log_file(glob_of_tokens(name, "7"), "gc-7.log.0");
  LogNames::of_hotspot_file(name).number_of(name);
  LogNames::of_openj9_file(name, options.ring).number_of(name);
  stem_of_log(name);
  return 0;
}
