#include "collectors/sources/gclog/openj9/openj9_xml_parser.h"
#include "tests/fuzz/log_fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  jvmpulse::fuzz_log_parser<jvmpulse::OpenJ9XmlParser>(data, size);
  return 0;
}
