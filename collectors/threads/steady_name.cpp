#include "collectors/threads/steady_name.h"

#include <re2/re2.h>

#include <algorithm>

namespace jvmpulse {
namespace {

// Numbered names have stems of their own.
std::string stem_of_name(const PublicName& name) {
  return name.text.substr(0, name.unknown_at) + (name.is_numbered ? "#" : "");
}

bool is_first_of_a_pool(const PublicName& name) {
  static const RE2 kFirstNumber(R"(\D0*[01]\D*$)");
  return name.is_numbered && RE2::PartialMatch(name.text, kFirstNumber);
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
  if (name.unknown_at == 0) return false;
  if (variants_.size() >= kMostStems) {
    std::erase_if(variants_, [](const auto& entry) { return !entry.second.are_many(); });
    if (variants_.size() >= kMostStems) variants_.clear();
  }
  Variants& variants = variants_[stem_of_name(name)];
  if (variants.of_pools.size() + variants.others.size() >= kFewestPoolVariants) return false;
  const bool were_many = variants.are_many();
  const std::size_t word = std::hash<std::string>()(name.text.substr(name.unknown_at, name.unknown_size));
  // The threads of a pool may be found in any order.
  if (is_first_of_a_pool(name)) {
    variants.others.erase(word);
    variants.of_pools.insert(word);
  } else if (!variants.of_pools.contains(word)) {
    variants.others.insert(word);
  }
  return !were_many && variants.are_many();
}

bool VaryingStems::varies(const PublicName& name) const {
  if (name.unknown_at == 0) return false;
  const auto found = variants_.find(stem_of_name(name));
  return found != variants_.end() && found->second.are_many();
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
  const bool was_numbered = kept_.shown.is_numbered;
  kept_ = thread_name_of(kept_.shown.text.substr(0, size));
  kept_.shown.was_cut = true;
  kept_.shown.is_numbered = was_numbered;
}

PoolId SteadyName::pool(std::span<const ThreadRule> rules) const {
  if (auto pool = pool_by_rules(newest_whole_, kept_.pool, rules)) return std::move(*pool);
  return pool_by_rules(kept_whole_, kept_.pool, rules).value_or(kept_.pool);
}

}  // namespace jvmpulse
