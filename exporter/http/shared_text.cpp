#include "exporter/http/shared_text.h"

namespace jvmpulse {

void SharedText::prepare() const {
  if (expected_bytes_ > 0) make_plain();
  gzipped();
}

std::shared_ptr<const std::string> SharedText::plain() const {
  auto text = make_plain();
  plain_bytes_asked_for_ = text->size();
  return text;
}

std::shared_ptr<const std::string> SharedText::make_plain() const {
  const std::scoped_lock lock(mutex_);
  if (plain_) return plain_;
  std::string text;
  // A text that grows leaves as much again behind as holes in the heap.
  text.reserve(expected_bytes_ + expected_bytes_ / 16);
  write_([&](std::string_view piece) { text += piece; });
  return plain_ = std::make_shared<const std::string>(std::move(text));
}

const GzipStart& SharedText::gzipped() const {
  const std::scoped_lock lock(mutex_);
  if (!gzipped_) gzipped_.emplace([this](const TextSink& sink) { plain_ ? sink(*plain_) : write_(sink); });
  return *gzipped_;
}

}  // namespace jvmpulse
