#include "exporter/discovery/target_names.h"

#include <algorithm>
#include <tuple>

namespace jvmpulse {
namespace {

constexpr std::size_t kRememberedNames = 1024;

}  // namespace

TargetNames::Right TargetNames::right_of(const NameRequest& request) const {
  const Released* former = find_predecessor(request);
  if (former == nullptr) return Right::kNone;
  return former->request.kinship.instance == request.kinship.instance ? Right::kOwnName
                                                                      : Right::kInheritedName;
}

std::string TargetNames::claim(const NameRequest& request, Nanos now, const std::string& ending) {
  std::string name = request.wanted;
  if (const Released* former = find_predecessor(request)) {
    name = former->name;
  } else {
    if (!ending.empty()) {
      name += '-' + ending;
    } else if (!request.mark.empty() && !is_free(name, now)) {
      name += '-' + request.mark;
    }
    const std::string stem = name + '-';
    for (int ordinal = 2; !is_free(name, now); ++ordinal) name = stem + std::to_string(ordinal);
  }
  reclaim(name);
  return name;
}

bool TargetNames::reclaim(const std::string& name) {
  std::erase_if(released_, [&](const Released& released) { return released.name == name; });
  ++changes_;
  return taken_.insert(name).second;
}

void TargetNames::abandon(const std::string& name) {
  taken_.erase(name);
  ++changes_;
}

bool TargetNames::remembers(const std::string& wanted) const {
  return std::ranges::any_of(released_,
                             [&](const Released& released) { return released.request.wanted == wanted; });
}

void TargetNames::release(const std::string& name, const NameRequest& request, Nanos now) {
  abandon(name);
  released_.push_front({name, request, now});
  if (released_.size() > kRememberedNames) released_.pop_back();
}

bool TargetNames::is_withdrawn(const std::string& wanted, Nanos now) const {
  const auto found = withdrawn_.find(wanted);
  return found != withdrawn_.end() && now - found->second < kKeptFor;
}

// Its own former name before an inherited one, and the plain name before another.
const TargetNames::Released* TargetNames::find_predecessor(const NameRequest& request) const {
  const auto rank = [&](const Released& released) {
    return std::tuple(released.request.kinship.instance == request.kinship.instance,
                      released.name == request.wanted);
  };
  const Released* best = nullptr;
  for (const Released& released : released_) {
    if (released.request.wanted != request.wanted || !request.kinship.succeeds(released.request.kinship))
      continue;
    const bool is_own = released.request.kinship.instance == request.kinship.instance;
    if (!is_own && is_marked(released.name, released.request)) continue;
    if (best == nullptr || rank(released) > rank(*best)) best = &released;
  }
  return best;
}

bool TargetNames::is_free(const std::string& name, Nanos now) const {
  return !taken_.contains(name) &&
         std::none_of(released_.begin(), released_.end(), [&](const Released& released) {
           return now - released.at < kKeptFor && released.name == name;
         });
}

}  // namespace jvmpulse
