#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "exporter/http/gzip.h"

namespace jvmpulse {

// Text that many responses begin with. It is held once, and compressed once, when first asked. Thread-safe.
class SharedText {
 public:
  struct Packed {
    std::string_view start;  // lives as long as the SharedText
    std::string end;
  };

  explicit SharedText(std::string text) : text_(std::move(text)) {}

  [[nodiscard]] std::string_view plain() const { return text_; }

  // A single gzip stream of the text and then `ending`, in two parts.
  [[nodiscard]] Packed gzip_with(std::string_view ending) const {
    std::call_once(compressed_, [this] { packed_ = stream_.emplace().add(text_); });
    return {packed_, stream_->ending(ending)};
  }

 private:
  std::string text_;
  mutable std::once_flag compressed_;
  mutable std::optional<GzipStream> stream_;
  mutable std::string packed_;
};

}  // namespace jvmpulse
