#include "sources/hotspot/heap/class_cache.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kMostCachedClasses = 4096;
constexpr ClassCache::Time kClassesCachedFor = std::chrono::minutes(1);

}  // namespace

std::shared_ptr<const JavaClass> ClassCache::find(Address klass) const {
  const std::scoped_lock lock(mutex_);
  const auto found = known_.find(klass);
  return found == known_.end() ? nullptr : found->second;
}

void ClassCache::add(const std::shared_ptr<const JavaClass>& type) {
  const std::scoped_lock lock(mutex_);
  if (known_.size() >= kMostCachedClasses) known_.clear();
  known_[type->address] = type;
}

void ClassCache::expire(Time now) {
  const std::scoped_lock lock(mutex_);
  if (now - known_since_ < kClassesCachedFor) return;
  known_.clear();
  known_since_ = now;
}

}  // namespace jvmpulse::hotspot
