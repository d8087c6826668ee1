#include "collectors/table.h"

namespace jvmpulse {

std::vector<Plugin> all_plugins() {
  return {
      // one row a collector
  };
}

}  // namespace jvmpulse
