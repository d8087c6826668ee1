#include "sources/jvm/gclog/tail/log_follower.h"

#include <algorithm>
#include <utility>

#include "sources/jvm/gclog/tail/log_backlog.h"
#include "sources/jvm/gclog/tail/log_ring.h"
#include "sources/jvm/gclog/tail/output_start.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kSpareBookmarks = 16;
// Of a file that is too long to read whole, the start still tells of the JVM.
constexpr std::size_t kLogHeaderBytes = 4096;

template <typename Members>
bool includes(const Members& members, const FileId& id) {
  return std::any_of(members.begin(), members.end(),
                     [&](const LogMember& member) { return member.id == id; });
}

}  // namespace

LogFollower::LogFollower(LocatedLog log, std::uint64_t max_backlog_bytes)
    : log_(std::move(log)),
      max_backlog_bytes_(max_backlog_bytes),
      bookmarks_(log_.writer_started ? *log_.writer_started + kStartTimeError : FileTime::min()) {}

std::string LogFollower::path() const {
  const bool has_name = tail_ && log_.place != LogPlace::kRedirect;
  return has_name ? tail_->file().path()
                  : log_.files.root->path_of(log_.files.folder + log_.files.names.live);
}

Result<LogFollower::Piece> LogFollower::next(std::span<char> buffer) {
  if (!tail_) return start(buffer);
  const std::uint64_t before = tail_->position().offset;
  const auto step = tail_->read(buffer);
  if (!step) return next_log_ ? Result<Piece>(turn()) : step.problem();
  if (step->truncated) return after_truncation();
  if (step->scanned == 0) return at_end_of_file();
  backlog_left_ -= std::min(backlog_left_, tail_->position().offset - before);
  return Piece{.bytes = step->bytes, .scanned = step->scanned, .skipped_bytes = std::exchange(skipped_, 0)};
}

void LogFollower::turn_to(LocatedLog log) {
  if (tail_) {
    next_log_ = std::move(log);
  } else {
    log_ = std::move(log);
  }
}

std::uint64_t LogFollower::bytes_behind() {
  if (!tail_ || !refresh_current()) return 0;
  plan_successors();
  return current_.size - std::min(current_.size, tail_->position().offset) + total_size(plan_);
}

Result<LogFollower::Piece> LogFollower::start(std::span<char> buffer) {
  if (log_.is_output()) return start_output();
  if (const auto problem = open_first()) return *problem;
  const bool is_too_long = tail_->position().offset == 0 && backlog_left_ > max_backlog() + kLogHeaderBytes;
  return is_too_long ? skip_old_backlog(buffer) : Piece{};
}

// Of the files written since the JVM started, only the first can hold an earlier one's text.
Result<LogFollower::Piece> LogFollower::start_output() {
  const auto own_text = OutputStart::of(*log_.writer);
  if (!own_text) return own_text.problem();
  if (const auto problem = open_first()) return *problem;
  if (tail_->position().offset > 0) return Piece{};
  const std::uint64_t too_old = backlog_left_ - std::min(backlog_left_, max_backlog());
  const auto own_start = own_text->find_in(tail_->file(), too_old);
  skipped_ = own_start ? 0 : skipped_ + too_old;
  tail_->skip_to(own_start.value_or(too_old));
  began_with_jvm_ = tail_->position().offset == 0 && own_text->was_made_for_jvm(tail_->file());
  backlog_left_ -= std::min(backlog_left_, tail_->position().offset);
  return Piece{};
}

LogFollower::Piece LogFollower::turn() {
  leave_current();
  former_log_ended_ = current_.modified;
  tail_.reset();
  plan_.clear();
  if (next_log_) log_ = *std::exchange(next_log_, std::nullopt);
  return {.bytes = {}, .after_break = true};
}

std::optional<Problem> LogFollower::open_first() {
  auto problem = log_.held_descriptor ? open_held_file(*log_.held_descriptor) : open_backlog();
  if (problem) return problem;
  if (overlaps_former_log(tail_->file().path(), former_log_ended_)) tail_->skip_to(current_.size);
  backlog_left_ = current_.size - std::min(current_.size, tail_->position().offset) + total_size(plan_);
  return std::nullopt;
}

std::optional<Problem> LogFollower::open_held_file(int descriptor) {
  auto file = log_.writer->directory.open_file("fd/" + std::to_string(descriptor));
  if (!file) return file.problem();
  tail_.emplace(std::move(*file), ReadPosition{});
  current_ = {};
  if (log_.place == LogPlace::kRedirect) current_.name = log_.files.names.live;
  refresh_current();
  const auto members = log_.files.list();
  if (members) pass_over_unplanned(*members);
  return std::nullopt;
}

std::optional<Problem> LogFollower::open_backlog() {
  const auto members = log_.files.list();
  if (!members) return members.problem();
  LogBacklog backlog = LogBacklog::of(log_, *members, bookmarks_, former_log_ended_, max_backlog());
  plan_ = std::move(backlog.files);
  skipped_ = backlog.skipped_bytes;
  if (plan_.empty()) return Problem{Reason::kNotFound, path() + ": no such file"};
  auto problem = open_planned();
  if (!problem) pass_over_unplanned(*members);
  return problem;
}

void LogFollower::pass_over_unplanned(const std::vector<LogMember>& members) {
  for (const LogMember& member : members) {
    if (member.id != current_.id && !includes(plan_, member.id)) bookmarks_.add(member);
  }
}

Result<LogFollower::Piece> LogFollower::skip_old_backlog(std::span<char> buffer) {
  const auto header = tail_->file().read_at(0, buffer.first(kLogHeaderBytes));
  if (!header) return header.problem();
  const std::uint64_t offset = backlog_left_ - max_backlog_bytes_;
  tail_->move_to(offset);
  backlog_left_ = max_backlog_bytes_;
  const std::string_view whole_lines = header->substr(0, header->rfind('\n') + 1);
  skipped_ += offset - whole_lines.size();
  return Piece{.bytes = whole_lines, .scanned = header->size()};
}

Result<LogFollower::Piece> LogFollower::at_end_of_file() {
  if (plan_.empty()) {
    if (next_log_) return turn();
    plan_successors();
    if (plan_.empty()) backlog_left_ = 0;
    // Once a successor exists the file is final, but it may have grown since our read: read it once more.
    return Piece{.bytes = {}, .at_end = plan_.empty()};
  }
  const bool after_break = break_before_plan_;
  const auto problem = open_planned();
  if (!problem) return Piece{.bytes = {}, .after_break = after_break};
  if (problem->reason == Reason::kNotFound) return Piece{};
  return *problem;
}

Result<LogFollower::Piece> LogFollower::after_truncation() {
  const ReadPosition left_at = tail_->position();
  const bool was_live = current_.name == log_.files.names.live;
  const Piece piece{.bytes = {}, .after_break = !has_closing_tag(left_at.ending)};
  tail_->move_to(0);
  const auto members = log_.files.list();
  plan_ = members ? unread_after_current(*members) : std::deque<LogMember>();
  refresh_current();
  std::erase_if(plan_, [&](const LogMember& one) { return !was_live && one.modified > current_.modified; });
  if (plan_.empty() || open_planned() || !was_live) return piece;
  // The file that appears as the live one is truncated is its copy, made by logrotate or the like.
  tail_->move_to(left_at.offset);
  return Piece{};
}

// The cheap test, which settles nearly every tick.
bool LogFollower::may_have_successor() const {
  if (log_.is_own_ring()) return has_closing_tag(tail_->position().ending);
  // A new file under its name is some other process's.
  if (log_.place == LogPlace::kRedirect && log_.open_file == current_.id) return false;
  const bool is_being_written = current_.name == log_.files.names.live ||
                                (log_.writer_started && current_.name.ends_with(kCurrentSuffix));
  if (!is_being_written) return true;
  const auto named = log_.files.find(current_.name);
  return !named || named->id != current_.id;
}

void LogFollower::plan_successors() {
  if (!may_have_successor()) return;
  // A tool that inherits the JVM's options renames its log, and writes another under the old name.
  if (is_still_written()) {
    is_displaced_ = true;
    return;
  }
  const auto members = log_.files.list();
  if (!members) return;
  plan_ = unread_after_current(*members);
  if (is_displaced_) keep_to_open_file(*members);
  if (refresh_current()) {
    std::erase_if(plan_, [&](const LogMember& one) {
      return may_be_backup(log_, one) && one.modified < current_.modified;
    });
  }
  break_before_plan_ = !includes(*members, current_.id);
  bookmarks_.keep_newest(2 * members->size() + kSpareBookmarks);
}

bool LogFollower::is_still_written() {
  return log_.writer && log_.place == LogPlace::kOwnFile && !log_.is_own_ring() &&
         descriptor_.is_open(*log_.writer, current_.id).value_or(false);
}

// Of the files that appeared while the JVM's own was displaced, only the one that it has now opened is its.
void LogFollower::keep_to_open_file(const std::vector<LogMember>& members) {
  const auto written = list_written_files(*log_.writer);
  if (!written) return;
  std::erase_if(plan_, [&](const LogMember& one) {
    return std::ranges::find(*written, one.id, &WrittenFile::id) == written->end();
  });
  if (!plan_.empty()) pass_over_unplanned(members);
}

std::deque<LogMember> LogFollower::unread_after_current(const std::vector<LogMember>& members) const {
  if (log_.is_own_ring())
    return ring_chain_after(current_.number.value_or(0), members, log_.files, bookmarks_);
  std::deque<LogMember> unread;
  std::copy_if(members.begin(), members.end(), std::back_inserter(unread),
               [&](const LogMember& one) { return one.id != current_.id && bookmarks_.is_unread(one); });
  return unread;
}

std::optional<Problem> LogFollower::open_planned() {
  auto file = log_.files.open(plan_.front());
  while (file.failed_with(Reason::kPermissionDenied) && plan_.size() > 1) {
    skipped_ += plan_.front().size;
    bookmarks_.add(plan_.front());
    plan_.pop_front();
    file = log_.files.open(plan_.front());
  }
  if (!file) {
    plan_.clear();
    return file.problem();
  }
  leave_current();
  current_ = std::move(plan_.front());
  plan_.pop_front();
  break_before_plan_ = is_displaced_ = false;
  tail_.emplace(std::move(*file), bookmarks_.position_in(current_));
  if (!tail_->is_intact()) tail_->move_to(0);
  return std::nullopt;
}

void LogFollower::leave_current() {
  if (!tail_ || !refresh_current()) return;
  // Whatever lies past our position keeps the file unread.
  current_.size = std::min(current_.size, tail_->position().offset);
  bookmarks_.add(current_, tail_->position());
}

std::uint64_t LogFollower::max_backlog() const {
  return log_.is_output() ? std::min(max_backlog_bytes_, kMaxOutputBacklogBytes) : max_backlog_bytes_;
}

bool LogFollower::refresh_current() {
  const auto status = tail_->file().status();
  if (!status) return false;
  current_.id = id_of(*status);
  current_.size = static_cast<std::uint64_t>(status->st_size);
  current_.modified = modified_at(*status);
  return true;
}

}  // namespace jvmpulse
