#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "collectors/sources/gclog/openj9_tgc_parser.h"

// Where the bytes are cut must not change what is found.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view log(reinterpret_cast<const char*>(data), size);
  const auto count_events = [&](std::size_t cut) {
    jvmpulse::OpenJ9TgcParser parser;
    jvmpulse::GcLogBatch batch;
    parser.feed(log.substr(0, cut), batch);
    parser.feed(log.substr(cut), batch);
    parser.finish(batch);
    return batch.pauses.size() + batch.scavenges.size();
  };
  if (count_events(0) != count_events(size / 2)) std::abort();
  return 0;
}
