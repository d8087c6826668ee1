#include "collectors/table.h"

#include "collectors/copy_scan_collector.h"

namespace jvmpulse {

std::vector<Plugin> all_plugins() {
  return {
      // one row a collector
      copy_scan_plugin(),
  };
}

}  // namespace jvmpulse
