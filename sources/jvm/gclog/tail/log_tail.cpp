#include "sources/jvm/gclog/tail/log_tail.h"

#include <algorithm>
#include <array>

#include "sources/jvm/gclog/lines/line_splitter.h"

namespace jvmpulse {

Result<LogTail::Step> LogTail::read(std::span<char> buffer) {
  const auto overlapping = file_.read_at(position_.offset - position_.ending.size(), buffer);
  if (!overlapping) return overlapping.problem();
  if (!overlapping->starts_with(position_.ending)) return Step{.bytes = {}, .scanned = 0, .truncated = true};

  const std::string_view fresh = overlapping->substr(position_.ending.size());
  const Step step{.bytes = without_leading_nuls(fresh), .scanned = fresh.size(), .truncated = false};
  position_.offset += fresh.size();
  position_.ending = overlapping->substr(overlapping->size() - std::min(overlapping->size(), kEndingBytes));
  if (!fresh.empty() && step.bytes.empty()) {
    // A hole may be gigabytes long.
    const std::uint64_t data = file_.next_data(position_.offset);
    if (data > position_.offset) position_ = {data, std::string(1, '\0')};
  }
  return step;
}

void LogTail::skip_to(std::uint64_t offset) {
  std::array<char, kEndingBytes> buffer;
  const std::size_t length = std::min<std::uint64_t>(offset, buffer.size());
  const auto ending = file_.read_at(offset - length, std::span(buffer).first(length));
  position_ = {offset, ending && ending->size() == length ? std::string(*ending) : ""};
}

bool LogTail::is_intact() const {
  std::array<char, kEndingBytes> buffer;
  const auto found = file_.read_at(position_.offset - position_.ending.size(), buffer);
  return found && found->starts_with(position_.ending);
}

}  // namespace jvmpulse
