#include "collectors/threads/steady_name.h"

#include <algorithm>

namespace jvmpulse {
namespace {

std::string_view stem_of_name(const PublicName& name) {
  return std::string_view(name.text).substr(0, name.is_numbered ? 0 : name.unknown_at);
}

// The size of the whole words with which both begin.
std::size_t shared_words_of(const std::string& one, const std::string& other) {
  constexpr std::string_view kBreaks = " -_#.:[";
  const auto differs = std::mismatch(one.begin(), one.end(), other.begin(), other.end()).first;
  const auto ends_word = [&](const std::string& name, std::size_t at) {
    return at == name.size() || kBreaks.find(name[at]) != std::string_view::npos;
  };
  auto size = static_cast<std::size_t>(differs - one.begin());
  while (size > 0 && !(ends_word(one, size) && ends_word(other, size))) --size;
  return size;
}

}  // namespace

bool VaryingStems::learn(const PublicName& name) {
  const std::string_view stem = stem_of_name(name);
  if (stem.empty() || varies(name)) return false;
  if (variants_.size() >= kMostStems) {
    std::erase_if(variants_, [](const auto& entry) { return entry.second.size() < kFewestVariants; });
    if (variants_.size() >= kMostStems) variants_.clear();
  }
  variants_[std::string(stem)].insert(
      std::hash<std::string>()(name.text.substr(name.unknown_at, name.unknown_size)));
  return varies(name);
}

bool VaryingStems::varies(const PublicName& name) const {
  const auto found = variants_.find(stem_of_name(name));
  return found != variants_.end() && found->second.size() >= kFewestVariants;
}

SteadyName::SteadyName(const std::string& first)
    : kept_(thread_name_of(first)), kept_whole_(first), newest_whole_(first) {}

void SteadyName::rename(const std::string& name) {
  newest_whole_ = name;
  const PublicName& old = kept_.shown;
  // The JDK's default, and the kernel's name for all threads of JDK 8.
  const bool is_stand_in = kept_.pool.name == "Thread" || kept_.pool.name == "java";
  ThreadName next = thread_name_of(name);
  // A script has become a JVM, or a thread of the JVM's own was first seen under its parent's name.
  if (name == "java" || next.pool.role != Role::kApp) {
    *this = SteadyName(name);
    return;
  }
  if (old.is_numbered && !is_stand_in) return;

  const bool may_be_request = old.was_cut || !old.is_common;
  const bool is_proper = next.shown.is_common
                             ? is_stand_in || old.was_cut || (may_be_request && next.shown.is_numbered)
                             : old.was_cut && next.shown.is_numbered;
  if (is_proper && !next.shown.was_cut) {
    kept_ = std::move(next);
    kept_whole_ = name;
  } else if (const std::size_t shared = shared_words_of(old.text, next.shown.text);
             shared > 0 && !old.is_common) {
    shorten_to(shared);
  }
}

void SteadyName::shorten_if_varying(const VaryingStems& stems) {
  if (stems.varies(kept_.shown)) shorten_to(kept_.shown.unknown_at);
}

void SteadyName::shorten_to(std::size_t size) {
  if (size >= kept_.shown.text.size()) return;
  kept_ = thread_name_of(kept_.shown.text.substr(0, size));
  kept_.shown.was_cut = true;
}

PoolId SteadyName::pool(std::span<const ThreadRule> rules) const {
  if (auto pool = pool_by_rules(newest_whole_, kept_.pool, rules)) return std::move(*pool);
  return pool_by_rules(kept_whole_, kept_.pool, rules).value_or(kept_.pool);
}

}  // namespace jvmpulse
