#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace jvmpulse {

// The start of a gzip stream, which any number of short endings can complete.
class GzipStart {
 public:
  explicit GzipStart(std::string_view text);

  [[nodiscard]] const std::shared_ptr<const std::string>& bytes() const { return bytes_; }
  // What follows bytes() in a stream that ends with `text`, which is not compressed.
  [[nodiscard]] std::string ending(std::string_view text) const;

 private:
  std::shared_ptr<const std::string> bytes_;
  std::uint32_t checksum_;
  std::size_t text_size_;
};

std::string gzip(std::string_view text);

}  // namespace jvmpulse
