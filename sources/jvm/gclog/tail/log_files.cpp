#include "sources/jvm/gclog/tail/log_files.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/text.h"
#include "sources/jvm/gclog/tail/rotation.h"

namespace jvmpulse {
namespace {

bool written_earlier(const LogMember& one, const LogMember& other) { return one.modified < other.modified; }

// Files that are filled within one tick of the kernel's clock bear the same time. The ring's order, begun at
// its oldest file, settles those ties.
void sort_as_written(std::vector<LogMember>& members) {
  std::sort(members.begin(), members.end(), [](const LogMember& one, const LogMember& other) {
    return std::tie(one.number, one.name) < std::tie(other.number, other.name);
  });
  std::rotate(members.begin(), std::is_sorted_until(members.begin(), members.end(), written_earlier),
              members.end());
  std::stable_sort(members.begin(), members.end(), [](const LogMember& one, const LogMember& other) {
    if (one.modified != other.modified) return written_earlier(one, other);
    return !one.name.ends_with(kCurrentSuffix) && other.name.ends_with(kCurrentSuffix);
  });
}

}  // namespace

Result<std::vector<LogMember>> LogFiles::list() const {
  // The live file comes first: if it is rotated meanwhile, it is then seen twice rather than not at all.
  const auto live = names.live.empty() ? std::nullopt : find(names.live);
  auto entries = root->list(folder);
  if (!entries) return entries.problem();
  std::erase_if(*entries,
                [&](const std::string& name) { return name == names.live || !name.starts_with(names.live); });
  if (!names.live.empty()) entries->push_back(names.live);
  const Rotations rotations(names.live.empty() ? std::vector<std::string>() : *entries);
  std::vector<LogMember> members;
  for (const std::string& name : *entries) {
    if (name == names.live || !names.covers(name)) continue;
    if (!names.live.empty() && rotations.live_name_of(name) != names.live) continue;
    if (auto member = find(name)) members.push_back(std::move(*member));
  }
  sort_as_written(members);
  if (!live ||
      std::any_of(members.begin(), members.end(), [&](const auto& one) { return one.id == live->id; })) {
    return members;
  }
  const bool is_left_over = !members.empty() && members.back().name.ends_with(kCurrentSuffix) &&
                            written_earlier(*live, members.back());
  members.insert(is_left_over ? members.begin() : members.end(), *live);
  return members;
}

std::optional<LogMember> LogFiles::find(const std::string& name) const {
  const auto status = root->status(folder + name);
  if (!status || !S_ISREG(status->st_mode)) return std::nullopt;
  return LogMember{.name = name,
                   .number = names.number_of(name),
                   .id = id_of(*status),
                   .size = static_cast<std::uint64_t>(status->st_size),
                   .modified = modified_at(*status)};
}

Result<File> LogFiles::open(const LogMember& member) const {
  auto file = root->open_file(folder + member.name);
  if (!file) return file;
  const auto status = file->status();
  if (!status) return status.problem();
  if (id_of(*status) != member.id) return Problem{Reason::kNotFound, file->path() + ": rotated away"};
  return file;
}

bool LogFiles::is_closed(const LogMember& member) const {
  const auto file = open(member);
  if (!file) return false;
  std::array<char, 64> buffer;
  const auto ending =
      file->read_at(member.size - std::min<std::uint64_t>(member.size, buffer.size()), buffer);
  return ending && has_closing_tag(*ending);
}

std::optional<FileTime> created_at(const std::string& path) {
  struct statx status {};
  if (::statx(AT_FDCWD, path.c_str(), 0, STATX_BTIME, &status) != 0 || (status.stx_mask & STATX_BTIME) == 0) {
    return std::nullopt;
  }
  return FileTime(std::chrono::seconds(status.stx_btime.tv_sec) +
                  std::chrono::nanoseconds(status.stx_btime.tv_nsec));
}

bool has_closing_tag(std::string_view ending) { return contains(ending, "</verbosegc>"); }

}  // namespace jvmpulse
