#include "sources/hotspot/threads/kernel_threads.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/text.h"

namespace jvmpulse::hotspot {

std::optional<int> ProcfsThreads::tid_of(int own_tid) {
  if (process_->own_pid == process_->pid) return own_tid;
  // A thread that is asked for is new, and its number may have been another's before.
  if (!std::exchange(is_listed_, true)) list();
  const auto found = tids_.find(own_tid);
  return found == tids_.end() ? std::nullopt : std::optional(found->second);
}

void ProcfsThreads::list() {
  const auto tids = process_->directory.list_numbers("task");
  if (!tids) return;
  std::erase_if(tids_, [&](const auto& entry) {
    return !std::binary_search(tids->begin(), tids->end(), entry.second);
  });
  std::unordered_set<int> known;
  for (const auto& [own_tid, tid] : tids_) known.insert(tid);
  for (const int tid : *tids) {
    if (known.contains(tid)) continue;
    if (const auto own_tid = own_tid_of(tid)) tids_[*own_tid] = tid;
  }
}

std::optional<int> ProcfsThreads::own_tid_of(int tid) const {
  const auto status = process_->directory.read_kernel_file("task/" + std::to_string(tid) + "/status");
  const std::string_view tids = status ? find_keyed_line(*status, "NSpid:").value_or("") : "";
  return parse_integer<int>(tids.substr(tids.find_last_of(" \t") + 1));
}

std::string ProcfsThreads::name_of(int tid) {
  const auto stat = read_task_stat(process_->directory, "task/" + std::to_string(tid) + "/stat");
  return stat ? stat->comm : "";
}

bool ProcfsThreads::is_asleep(int tid) {
  const auto stat = read_task_stat(process_->directory, "task/" + std::to_string(tid) + "/stat");
  return stat && (stat->state == 'S' || stat->state == 'D');
}

}  // namespace jvmpulse::hotspot
