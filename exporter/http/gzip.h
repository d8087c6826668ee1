#pragma once

#include <memory>
#include <string>
#include <string_view>

struct isal_zstream;

namespace jvmpulse {

// Compresses for speed: five times as fast as zlib at its fastest, and a fifth larger.
class GzipStream {
 public:
  GzipStream();
  ~GzipStream();

  // The next bytes of the stream. Some of `text` may be held back.
  std::string add(std::string_view text);
  // The bytes that would end the stream with `text`. The stream stays as it is, so threads may share it.
  [[nodiscard]] std::string ending(std::string_view text) const;

 private:
  std::unique_ptr<isal_zstream> stream_;
};

std::string gzip(std::string_view text);

}  // namespace jvmpulse
