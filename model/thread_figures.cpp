#include "model/thread_figures.h"

#include <algorithm>

namespace jvmpulse {

std::optional<double> ThreadFigures::cores(std::optional<Role> role) const {
  std::optional<double> sum;
  for (const PoolFigures& pool : pools) {
    if (pool.cores && role.value_or(pool.role) == pool.role) sum = sum.value_or(0) + *pool.cores;
  }
  return sum;
}

std::vector<const PoolFigures*> ThreadFigures::busiest_pools() const {
  std::vector<const PoolFigures*> measured;
  for (const PoolFigures& pool : pools) {
    if (pool.cores) measured.push_back(&pool);
  }
  std::stable_sort(measured.begin(), measured.end(), [](const PoolFigures* left, const PoolFigures* right) {
    return left->cores > right->cores;
  });
  return measured;
}

std::optional<int> ThreadFigures::gc_workers() const {
  for (const PoolFigures& pool : pools) {
    if (pool.role != Role::kGc || pool.threads.value_or(0) == 0) continue;
    if (pool.name == "GC Thread") return pool.threads;
    // OpenJ9's helpers join the thread that started the collection.
    if (pool.name == "GC Worker" || pool.name == "GC Slave") return *pool.threads + 1;
  }
  return std::nullopt;
}

}  // namespace jvmpulse
