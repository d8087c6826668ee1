#include "exporter/http/gzip.h"

#include <isa-l/igzip_lib.h>

#include <array>
#include <cstdint>

namespace jvmpulse {
namespace {

std::string deflate_all(isal_zstream& stream, std::string_view text) {
  stream.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));  // it is only read
  stream.avail_in = static_cast<std::uint32_t>(text.size());
  std::string packed;
  std::array<char, 8192> chunk;
  do {
    stream.next_out = reinterpret_cast<std::uint8_t*>(chunk.data());
    stream.avail_out = chunk.size();
    isal_deflate(&stream);
    packed.append(chunk.data(), chunk.size() - stream.avail_out);
  } while (stream.avail_out == 0);
  return packed;
}

}  // namespace

// At level 0, which is the default, the whole state lies in this one structure, and so can be copied.
GzipStream::GzipStream() : stream_(std::make_unique<isal_zstream>()) {
  isal_deflate_init(stream_.get());
  stream_->gzip_flag = IGZIP_GZIP;
}

GzipStream::~GzipStream() = default;

std::string GzipStream::add(std::string_view text) { return deflate_all(*stream_, text); }

std::string GzipStream::ending(std::string_view text) const {
  const auto copy = std::make_unique<isal_zstream>(*stream_);
  copy->end_of_stream = 1;
  return deflate_all(*copy, text);
}

std::string gzip(std::string_view text) { return GzipStream().ending(text); }

}  // namespace jvmpulse
