#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/pool_id.h"
#include "sources/hotspot/hotspot_reading.h"

namespace jvmpulse {

// What the JVM's memory shows of the Java threads of a pool. Means and rates are over the gauge window.
struct JavaPoolFigures {
  int in(JavaState state) const { return states.at(static_cast<std::size_t>(state)); }

  std::array<int, kJavaStateNames.size()> states{};
  int lock_waiters = 0;
  std::optional<double> mean_lock_waiters;
  double blocked_seconds = 0;
  double allocated_bytes = 0;
  std::optional<double> allocation_rate;  // bytes a second
};

// Cores and duties are over the gauge window.
struct PoolFigures {
  Role role = Role::kApp;
  std::string name;
  std::optional<int> threads;  // empty for the CPU time that no thread claims
  std::optional<double> cores;
  std::optional<double> busiest_duty;
  std::optional<JavaPoolFigures> java;  // with memory read, if it has had a Java thread
  double total_cpu_seconds = 0;
};

// A single thread, which is too fleeting to be a series.
struct BusyThread {
  int tid = 0;
  std::string name;
  std::string_view role;
  std::string pool;
  double duty = 0;
  double waiting = 0;  // the share of time that it was ready to run but had no CPU; 0 without schedstat
};

struct NamedThread {
  std::string name;  // without what varies in it
  PoolId pool;
};

struct ThreadFigures {
  // Of one role, or of all. Empty while no such pool has been measured.
  std::optional<double> cores(std::optional<Role> role = std::nullopt) const;
  // Those that have been measured, busiest first.
  std::vector<const PoolFigures*> busiest_pools() const;
  // The threads that work in a pause, where their names show it.
  std::optional<int> gc_workers() const;

  std::vector<PoolFigures> pools;
  std::vector<BusyThread> busiest;  // busiest first
  std::optional<double> waiting_for_cpu;
  // By tid, the threads that the JVM's memory points out: those in deadlocks, a lock's holder, and one worker
  // of each executor. In the tick that brings a thread dump, all its threads.
  std::map<int, NamedThread> named;
};

}  // namespace jvmpulse
