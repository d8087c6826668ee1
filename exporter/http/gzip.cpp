#include "exporter/http/gzip.h"

#include <zlib.h>

#include <new>

namespace jvmpulse {
namespace {

struct DeflateSettings {
  int level;
  int window_bits;  // plus 16 for gzip's header and trailer; negative for none
  int memory_level;
};

constexpr DeflateSettings kFastGzip{.level = Z_BEST_SPEED, .window_bits = MAX_WBITS + 16, .memory_level = 8};
constexpr DeflateSettings kStoredBlocks{.level = Z_NO_COMPRESSION, .window_bits = -9, .memory_level = 1};

const Bytef* zlib_bytes(std::string_view text) { return reinterpret_cast<const Bytef*>(text.data()); }

struct Deflated {
  std::string bytes;
  std::uint32_t checksum = 0;  // of the text, under a gzip header
};

Deflated deflate_text(std::string_view text, const DeflateSettings& settings, int flush) {
  z_stream stream{};
  if (deflateInit2(&stream, settings.level, Z_DEFLATED, settings.window_bits, settings.memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> end(&stream, deflateEnd);
  stream.next_in = const_cast<Bytef*>(zlib_bytes(text));  // it is only read
  stream.avail_in = static_cast<uInt>(text.size());
  std::string bytes;
  std::string chunk(8192, '\0');  // not on the stack, which each worker would keep
  do {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = static_cast<uInt>(chunk.size());
    deflate(&stream, flush);
    bytes.append(chunk.data(), chunk.size() - stream.avail_out);
  } while (stream.avail_out == 0);
  return {std::move(bytes), static_cast<std::uint32_t>(stream.adler)};
}

void append_little_endian(std::string& bytes, std::uint32_t word) {
  for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

}  // namespace

// The flush ends on a whole byte and on no final block, so the blocks of another stream may follow.
GzipStart::GzipStart(std::string_view text) : text_size_(text.size()) {
  Deflated start = deflate_text(text, kFastGzip, Z_SYNC_FLUSH);
  bytes_ = std::make_shared<const std::string>(std::move(start.bytes));
  checksum_ = start.checksum;
}

std::string GzipStart::ending(std::string_view text) const {
  std::string bytes = deflate_text(text, kStoredBlocks, Z_FINISH).bytes;
  // Given a null pointer, as an empty view may hold, zlib would start the checksum anew.
  const uLong checksum = text.empty() ? checksum_ : crc32_z(checksum_, zlib_bytes(text), text.size());
  append_little_endian(bytes, static_cast<std::uint32_t>(checksum));
  append_little_endian(bytes, static_cast<std::uint32_t>(text_size_ + text.size()));
  return bytes;
}

std::string gzip(std::string_view text) { return deflate_text(text, kFastGzip, Z_FINISH).bytes; }

}  // namespace jvmpulse
