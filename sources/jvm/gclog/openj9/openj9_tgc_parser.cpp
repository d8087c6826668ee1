#include "sources/jvm/gclog/openj9/openj9_tgc_parser.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kScavengeTitle = "Scavenger parallel and progress stats";

// Columns after the row's name, from 0. Both rows start with the collection's number.
enum SliceColumn : std::uint8_t {
  kSliceIdle = 2,
  kSliceActive = 4,
  kSliceCopied = 7,
  kSliceScanned,
  kSliceUpdates,
  kSliceScaling
};
enum SummaryColumn : std::uint8_t { kSummaryScaling = 9, kSummaryUpdates, kSummaryOverflows };
constexpr std::size_t kConcurrentSliceColumns = 13;

// The leading numbers of a row; wide values shift the columns, so only white space tells them apart.
struct TgcColumns {
  explicit TgcColumns(std::string_view row) {
    while (count < values.size()) {
      LogCursor word(next_word(row));
      const auto value = word.number();
      if (!value || !word.rest().empty()) break;
      values[count++] = *value;
    }
  }

  std::int64_t number() const { return bounded_count(values[0]); }

  std::array<double, kConcurrentSliceColumns> values{};
  std::size_t count = 0;
};

}  // namespace

bool OpenJ9TgcParser::recognizes(std::string_view line) {
  line = trim(line);
  if (line.starts_with(kScavengeTitle)) return true;
  const std::string_view name = next_word(line);
  return name == "SCV.T" || name == "SCV.H" || name == "SCV.M";
}

bool OpenJ9TgcParser::read(const LogLine& line, GcLogBatch& out) {
  if (!recognizes(line.text)) return false;
  std::string_view row = trim(line.text);
  if (row.starts_with(kScavengeTitle)) abandon(out);
  const std::string_view name = next_word(row);
  if (name == "SCV.H") read_slice(row, out);
  if (name == "SCV.M") read_summary(row, out);
  return true;
}

void OpenJ9TgcParser::finish(GcLogBatch& out) { abandon(out); }

void OpenJ9TgcParser::read_slice(std::string_view row, GcLogBatch& out) {
  const TgcColumns columns(row);
  if (columns.count <= kSliceScaling) {
    damaged_ = true;
    return;
  }
  enter(columns.number(), out);
  const auto& values = columns.values;
  if (values[kSliceScaling] > 1 || open_->slices.size() == kMaxSlices) {
    damaged_ = true;
    return;
  }
  open_->concurrent = columns.count == kConcurrentSliceColumns;
  open_->slices.push_back({.idle = values[kSliceIdle],
                           .active = values[kSliceActive],
                           .copied = values[kSliceCopied],
                           .scanned = values[kSliceScanned],
                           .updates = values[kSliceUpdates],
                           .factor = values[kSliceScaling]});
}

void OpenJ9TgcParser::read_summary(std::string_view row, GcLogBatch& out) {
  const TgcColumns columns(row);
  if (columns.count > 0) enter(columns.number(), out);
  damaged_ = damaged_ || columns.count <= kSummaryOverflows || columns.values[kSummaryScaling] > 1;
  if (damaged_) return abandon(out);
  // Without samples the JVM prints a factor of 0, which means "unknown".
  if (!open_->slices.empty()) open_->factor = columns.values[kSummaryScaling];
  out.scavenges.push_back(*std::exchange(open_, std::nullopt));
}

void OpenJ9TgcParser::enter(std::int64_t number, GcLogBatch& out) {
  if (open_ && open_->number != number) abandon(out);
  if (!open_) open_ = ScavengeHistory{.number = number};
}

void OpenJ9TgcParser::abandon(GcLogBatch& out) {
  if (open_ || damaged_) ++out.losses.unreadable_records;
  open_.reset();
  damaged_ = false;
}

}  // namespace jvmpulse
