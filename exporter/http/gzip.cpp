#include "exporter/http/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <stdexcept>

namespace jvmpulse {
namespace {

std::unique_ptr<z_stream, void (*)(z_stream*)> blank_deflater() {
  return {new z_stream{}, [](z_stream* stream) {
            deflateEnd(stream);
            delete stream;
          }};
}

void require_deflater(int status) {
  if (status != Z_OK) throw std::runtime_error("out of memory for gzip");
}

std::string deflate_all(z_stream& stream, std::string_view text, int flush) {
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  std::string packed;
  std::array<char, 4096> chunk{};
  do {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    deflate(&stream, flush);
    packed.append(chunk.data(), chunk.size() - stream.avail_out);
  } while (stream.avail_out == 0);
  return packed;
}

}  // namespace

GzipStream::GzipStream() : stream_(blank_deflater()) {
  // Lines repeat their neighbours, so an 8 KB window does nearly as well as zlib's 32 KB.
  constexpr int kWindowBits = 13;
  constexpr int kGzipWrapper = 16;
  constexpr int kMemoryLevel = 6;
  require_deflater(deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, kWindowBits + kGzipWrapper,
                                kMemoryLevel, Z_DEFAULT_STRATEGY));
}

std::string GzipStream::add(std::string_view text) { return deflate_all(*stream_, text, Z_NO_FLUSH); }

std::string GzipStream::ending(std::string_view text) const {
  const auto copy = blank_deflater();
  require_deflater(deflateCopy(copy.get(), stream_.get()));
  return deflate_all(*copy, text, Z_FINISH);
}

std::string gzip(std::string_view text) { return GzipStream().ending(text); }

}  // namespace jvmpulse
