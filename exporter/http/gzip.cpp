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

// Lines that are alike lie close together, and zlib's largest tables would be fresh pages at each scrape.
constexpr DeflateSettings kFastGzip{.level = Z_BEST_SPEED, .window_bits = 14 + 16, .memory_level = 6};
constexpr DeflateSettings kStoredBlocks{.level = Z_NO_COMPRESSION, .window_bits = -9, .memory_level = 1};

const Bytef* zlib_bytes(std::string_view text) { return reinterpret_cast<const Bytef*>(text.data()); }

class Deflater {
 public:
  explicit Deflater(const DeflateSettings& settings) {
    if (deflateInit2(&stream_, settings.level, Z_DEFLATED, settings.window_bits, settings.memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater() { deflateEnd(&stream_); }

  void add(std::string_view text, int flush = Z_NO_FLUSH) {
    stream_.next_in = const_cast<Bytef*>(zlib_bytes(text));  // it is only read
    stream_.avail_in = static_cast<uInt>(text.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(chunk_.data());
      stream_.avail_out = static_cast<uInt>(chunk_.size());
      deflate(&stream_, flush);
      bytes_.append(chunk_.data(), chunk_.size() - stream_.avail_out);
    } while (stream_.avail_out == 0);
  }

  std::string end_with(std::string_view text, int flush) {
    add(text, flush);
    return std::move(bytes_);
  }

  // Of the text, under a gzip header.
  std::uint32_t checksum() const { return static_cast<std::uint32_t>(stream_.adler); }
  std::size_t text_size() const { return stream_.total_in; }

 private:
  z_stream stream_{};
  std::string bytes_;
  std::string chunk_ = std::string(8192, '\0');  // not on the stack, which each worker would keep
};

void append_little_endian(std::string& bytes, std::uint32_t word) {
  for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

}  // namespace

// The flush ends on a whole byte and on no final block, so the blocks of another stream may follow.
GzipStart::GzipStart(const TextMaker& write) {
  Deflater deflater(kFastGzip);
  write([&](std::string_view piece) { deflater.add(piece); });
  bytes_ = std::make_shared<const std::string>(deflater.end_with("", Z_SYNC_FLUSH));
  checksum_ = deflater.checksum();
  text_size_ = deflater.text_size();
}

std::string GzipStart::ending(std::string_view text) const {
  std::string bytes = Deflater(kStoredBlocks).end_with(text, Z_FINISH);
  // Given a null pointer, as an empty view may hold, zlib would start the checksum anew.
  const uLong checksum = text.empty() ? checksum_ : crc32_z(checksum_, zlib_bytes(text), text.size());
  append_little_endian(bytes, static_cast<std::uint32_t>(checksum));
  append_little_endian(bytes, static_cast<std::uint32_t>(text_size_ + text.size()));
  return bytes;
}

std::string gzip(std::string_view text) { return Deflater(kFastGzip).end_with(text, Z_FINISH); }

}  // namespace jvmpulse
