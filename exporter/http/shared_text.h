#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "exporter/http/gzip.h"

namespace jvmpulse {

// Text that many responses begin with. It is held once, and compressed once, when first asked. A response
// keeps only the form that it sends. Thread-safe.
class SharedText {
 public:
  explicit SharedText(std::string text) : text_(std::make_shared<const std::string>(std::move(text))) {}

  [[nodiscard]] const std::shared_ptr<const std::string>& plain() const { return text_; }

  const GzipStart& gzipped() const {
    const std::scoped_lock lock(mutex_);
    return gzipped_ ? *gzipped_ : gzipped_.emplace(*text_);
  }

 private:
  std::shared_ptr<const std::string> text_;
  mutable std::mutex mutex_;
  mutable std::optional<GzipStart> gzipped_;
};

}  // namespace jvmpulse
