#include "sources/hotspot/table_pool.h"

#include <utility>

namespace jvmpulse::hotspot {

std::shared_ptr<const VmTable> TablePool::share(VmTable table) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(tables_, [](const auto& known) { return known.expired(); });
  for (const auto& known : tables_) {
    if (auto same = known.lock(); same && *same == table) return same;
  }
  table.shrink_to_fit();
  auto shared = std::make_shared<const VmTable>(std::move(table));
  tables_.push_back(shared);
  return shared;
}

}  // namespace jvmpulse::hotspot
