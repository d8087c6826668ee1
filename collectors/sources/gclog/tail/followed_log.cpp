#include "collectors/sources/gclog/tail/followed_log.h"

#include <algorithm>
#include <array>
#include <utility>

namespace jvmpulse {
namespace {

// What a step that reads nothing, such as listing the folder, is charged.
constexpr std::size_t kCostOfStep = 4096;
// A GC log shows what it is sooner, unless an application writes to it too.
constexpr std::uint64_t kBytesToTellFormat = 16384;

}  // namespace

bool FollowedLog::follows(const LocatedLog& log) const {
  if (files_.names != log.files.names) return false;
  if (files_.folder == log.files.folder) return true;
  const auto ours = files_.root->status(files_.folder);
  const auto theirs = log.files.root->status(log.files.folder);
  return !ours || !theirs || id_of(*ours) == id_of(*theirs);
}

Result<GcLogBatch> FollowedLog::read() {
  std::array<char, 32768> buffer;
  bool at_end = false;
  for (std::size_t spent = 0;
       !at_end && spent < kBytesPerTick && reader_.pending_pauses() < kPausesPerTick;) {
    const auto piece = follower_.next(buffer);
    if (!piece) return piece.problem();
    parse(*piece);
    spent += std::max(piece->scanned, kCostOfStep);
    at_end = piece->at_end;
  }
  if (at_end) reader_.settle();
  if (reader_.info().format == GcLogFormat::kUnknown && text_bytes_ > kBytesToTellFormat) {
    return Problem{Reason::kNotAGcLog, follower_.path() + ": no line of a known GC log format so far"};
  }
  GcLogBatch batch = reader_.take();
  batch.losses += std::exchange(losses_, {});
  batch.bytes_behind = at_end ? 0 : follower_.bytes_behind();
  batch.caught_up = follower_.caught_up();
  batch.path = follower_.path();
  return batch;
}

void FollowedLog::parse(const LogFollower::Piece& piece) {
  if (piece.after_break || piece.skipped_bytes > 0) reader_.finish();
  losses_.breaks += piece.after_break ? 1 : 0;
  losses_.skipped_bytes += piece.skipped_bytes;
  text_bytes_ += piece.bytes.size();
  reader_.feed(piece.bytes);
}

}  // namespace jvmpulse
