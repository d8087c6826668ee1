#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "exporter/http/gzip.h"

namespace jvmpulse {

// Text that many responses begin with. Each form of it is made once, when first asked for, so a text that is
// only sent compressed is never held whole. Thread-safe.
class SharedText {
 public:
  // `plain_bytes` are those that were asked for of the text before this one.
  explicit SharedText(TextMaker write, std::size_t plain_bytes = 0)
      : write_(std::move(write)), expected_bytes_(plain_bytes) {}

  // Makes the forms that are likely to be asked for.
  void prepare() const;
  std::shared_ptr<const std::string> plain() const;
  const GzipStart& gzipped() const;
  // It never waits for the writer.
  std::size_t plain_bytes_asked_for() const { return plain_bytes_asked_for_; }

 private:
  std::shared_ptr<const std::string> make_plain() const;

  TextMaker write_;
  std::size_t expected_bytes_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const std::string> plain_;
  mutable std::optional<GzipStart> gzipped_;
  mutable std::atomic<std::size_t> plain_bytes_asked_for_ = 0;
};

}  // namespace jvmpulse
