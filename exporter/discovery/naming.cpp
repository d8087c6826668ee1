#include "exporter/discovery/naming.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "sources/linux/proc/process_files.h"

namespace jvmpulse {
namespace {

// Two that start together are twins, and so are two that run side by side for long.
constexpr Nanos kLeastAgeOfReplaced = std::chrono::milliseconds(500);
constexpr Nanos kLongestOverlap = std::chrono::minutes(10);

// A rule's pattern may also fit the shell that starts the JVM. The name is meant for the JVM.
void take_names_from_shells(const std::vector<NameBearer*>& bearers, TargetNames& names) {
  for (const NameBearer* jvm : bearers) {
    if (!jvm->name.empty() || jvm->process->vm == Vm::kNone) continue;
    for (NameBearer* other : bearers) {
      if (other->process->vm == Vm::kNone && other->name == jvm->request.wanted)
        names.abandon(std::exchange(other->name, {}));
    }
  }
}

bool replaces(const NameBearer& heir, const NameBearer& ended, Nanos now) {
  // Outside a rollout, one with another command may as well be a sibling.
  const Lineage& kinship = heir.request.kinship;
  if (kinship.instance != ended.request.kinship.instance && kinship.revision.empty()) return false;
  if (kinship.instance != ended.request.kinship.instance && is_marked(ended.name, ended.request))
    return false;
  return !heir.name.empty() && heir.name != heir.request.wanted &&
         heir.request.wanted == ended.request.wanted && kinship.succeeds(ended.request.kinship) &&
         heir.process->started - ended.process->started >= kLeastAgeOfReplaced &&
         now - heir.named_at <= kLongestOverlap;
}

// A rule says that all that fit it are one service.
bool are_namesakes(const NameBearer& one, const NameBearer& other) {
  const auto is_own_jvm = [](const NameBearer& bearer) {
    return bearer.process->vm != Vm::kNone && !bearer.request.is_by_rule;
  };
  return &one != &other && one.request.wanted == other.request.wanted && is_own_jvm(one) && is_own_jvm(other);
}

// Only their pids set two apart that have the same command in the same place.
std::string ending_of_its_own(const NameBearer& bearer, const std::vector<NameBearer*>& bearers) {
  const auto mark_of = [](const NameBearer& one) {
    return one.request.mark.empty() ? one.profile.digest : one.request.mark;
  };
  const bool has_twin = std::any_of(bearers.begin(), bearers.end(), [&](const NameBearer* other) {
    return are_namesakes(bearer, *other) && mark_of(*other) == mark_of(bearer);
  });
  return has_twin ? std::to_string(bearer.process->pid) : mark_of(bearer);
}

std::pair<int, std::int64_t> pid_and_start_of(const NameBearer& bearer) {
  return {bearer.process->pid, bearer.process->started.count()};
}

}  // namespace

void resume_names(const std::vector<NameBearer*>& bearers, const std::vector<SavedName>& saved,
                  TargetNames& names) {
  std::for_each(saved.rbegin(), saved.rend(), [&](const SavedName& one) {
    const auto bearer = std::ranges::find_if(bearers, [&](const NameBearer* other) {
      return one.process == pid_and_start_of(*other) && one.request.wanted == other->request.wanted;
    });
    if (bearer == bearers.end()) {
      names.release(one.name, one.request, one.at);
    } else if (names.reclaim(one.name)) {
      (*bearer)->name = one.name;
      (*bearer)->named_at = started_on_host_clock(*(*bearer)->process);
    }
  });
}

std::vector<SavedName> names_to_save(const std::vector<NameBearer*>& bearers, const TargetNames& names,
                                     Nanos now) {
  std::vector<SavedName> saved;
  saved.reserve(bearers.size() + names.released().size());
  for (const NameBearer* bearer : bearers) {
    if (!bearer->name.empty())
      saved.push_back({bearer->name, bearer->request, now, pid_and_start_of(*bearer)});
  }
  saved.insert(saved.end(), names.released().begin(), names.released().end());
  return saved;
}

void withdraw_shared_names(const std::vector<NameBearer*>& bearers, TargetNames& names, Nanos now) {
  for (const NameBearer* bearer : bearers) {
    if (!bearer->name.empty() || names.remembers(bearer->request.wanted)) continue;
    const auto is_namesake = [&](const NameBearer* other) {
      return other->name.empty() && are_namesakes(*bearer, *other);
    };
    if (std::any_of(bearers.begin(), bearers.end(), is_namesake)) names.withdraw(bearer->request.wanted, now);
  }
}

void name_newcomers(const std::vector<NameBearer*>& bearers, TargetNames& names, Nanos now) {
  take_names_from_shells(bearers, names);
  std::vector<std::pair<TargetNames::Right, NameBearer*>> nameless;
  for (NameBearer* bearer : bearers) {
    if (bearer->name.empty()) nameless.emplace_back(names.right_of(bearer->request), bearer);
  }
  const auto turn = [](const auto& entry) {
    const NameBearer& bearer = *entry.second;
    return std::tuple(bearer.process->vm == Vm::kNone, entry.first, bearer.profile.pod_created,
                      std::string_view(bearer.profile.traits), bearer.process->started, bearer.process->pid);
  };
  std::sort(nameless.begin(), nameless.end(),
            [&](const auto& left, const auto& right) { return turn(left) < turn(right); });

  for (const auto& [right, bearer] : nameless) {
    const NameRequest& request = bearer->request;
    const bool is_contested = std::any_of(nameless.begin(), nameless.end(), [&](const auto& other) {
      return other.second->request.wanted == request.wanted && other.second->request.mark != request.mark;
    });
    std::string ending = is_contested ? request.mark : "";
    if (!request.is_by_rule && names.is_withdrawn(request.wanted, now))
      ending = ending_of_its_own(*bearer, bearers);
    bearer->name = names.claim(request, now, ending);
    bearer->named_at = now;
  }
}

void bequeath_name(NameBearer& ended, const std::vector<NameBearer*>& living, TargetNames& names, Nanos now) {
  if (ended.name.empty()) return;
  NameBearer* heir = nullptr;
  for (NameBearer* other : living) {
    if (replaces(*other, ended, now) && (heir == nullptr || other->process->started > heir->process->started))
      heir = other;
  }
  if (heir == nullptr) return names.release(std::exchange(ended.name, {}), ended.request, now);
  names.abandon(std::exchange(heir->name, std::exchange(ended.name, {})));
}

}  // namespace jvmpulse
