#pragma once

#include <map>
#include <set>

#include "collectors/threads/thread_names.h"

namespace jvmpulse {

// The beginnings after which the names of a process's threads differ too often to name kinds of work, as in
// "upload-alice", "upload-bob" and so on, or in "export-alice-7" and "export-bob-8".
class VaryingStems {
 public:
  static constexpr std::size_t kFewestVariants = 6;
  // A pool's factory counts from 0 or 1. Words that come with those numbers may name an application's pools,
  // so it takes more of them.
  static constexpr std::size_t kFewestPoolVariants = 16;
  static constexpr std::size_t kMostStems = 1024;

  // True if the name's stem has turned out to vary just now.
  bool learn(const PublicName& name);
  bool varies(const PublicName& name) const;

 private:
  // Hashes of the word after a stem.
  struct Variants {
    std::set<std::size_t> of_pools;
    std::set<std::size_t> others;

    bool are_many() const {
      return others.size() >= kFewestVariants || of_pools.size() + others.size() >= kFewestPoolVariants;
    }
  };

  std::map<std::string, Variants> variants_;
};

// The name by which one thread is shown, while it takes others for the requests that it serves.
class SteadyName {
 public:
  SteadyName() = default;
  explicit SteadyName(const std::string& first);

  // The thread keeps the name that it had, unless the new one is evidently its proper name.
  void rename(const std::string& name);
  void shorten_if_varying(const VaryingStems& stems);

  const PublicName& shown() const { return kept_.shown; }
  // A user's rule sees the newest name first.
  PoolId pool(std::span<const ThreadRule> rules) const;

 private:
  void shorten_to(std::size_t size);

  ThreadName kept_;
  std::string kept_whole_;
  std::string newest_whole_;
};

}  // namespace jvmpulse
