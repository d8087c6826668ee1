#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "collectors/threads/thread_names.h"

namespace jvmpulse {

// Cores and duties are over the gauge window.
struct PoolFigures {
  Role role = Role::kApp;
  std::string name;
  std::optional<int> threads;  // empty for the CPU time that no thread claims
  std::optional<double> cores;
  std::optional<double> busiest_duty;
};

// A single thread, which is too fleeting to be a series.
struct BusyThread {
  int tid = 0;
  std::string name;
  std::string_view role;
  std::string pool;
  double duty = 0;
};

struct ThreadFigures {
  // Of one role, or of all. Empty while no such pool has been measured.
  std::optional<double> cores(std::optional<Role> role = std::nullopt) const;
  // Those that have been measured, busiest first.
  std::vector<const PoolFigures*> busiest_pools() const;
  // The threads that work in a pause, where their names tell.
  std::optional<int> gc_workers() const;

  std::vector<PoolFigures> pools;
  std::vector<BusyThread> busiest;  // busiest first
  std::optional<double> waiting_for_cpu;
};

}  // namespace jvmpulse
