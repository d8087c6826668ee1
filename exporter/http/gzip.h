#pragma once

#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;

namespace jvmpulse {

// Compresses for speed and a small working set rather than for size. Throws std::runtime_error.
class GzipStream {
 public:
  GzipStream();

  // The next bytes of the stream. Some of `text` may be held back.
  std::string add(std::string_view text);
  // The bytes that would end the stream with `text`. The stream stays as it is, so threads may share it.
  [[nodiscard]] std::string ending(std::string_view text) const;

 private:
  std::unique_ptr<z_stream_s, void (*)(z_stream_s*)> stream_;
};

std::string gzip(std::string_view text);

}  // namespace jvmpulse
