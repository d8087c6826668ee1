#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/text_sink.h"

namespace jvmpulse {

// The start of a gzip stream, which any number of short endings can complete.
class GzipStart {
 public:
  explicit GzipStart(const TextMaker& write);

  [[nodiscard]] const std::shared_ptr<const std::string>& bytes() const { return bytes_; }
  // What follows bytes() in a stream that ends with `text`, which is not compressed.
  [[nodiscard]] std::string ending(std::string_view text) const;

 private:
  std::shared_ptr<const std::string> bytes_;
  std::uint32_t checksum_ = 0;
  std::size_t text_size_ = 0;
};

std::string gzip(std::string_view text);

}  // namespace jvmpulse
