#include "collectors/table.h"

#include "collectors/client_java_collector.h"
#include "collectors/copy_scan_collector.h"
#include "collectors/g1_collector.h"
#include "collectors/gc_forecast_collector.h"
#include "collectors/gc_pause_collector.h"
#include "collectors/heap_outlook_collector.h"
#include "collectors/jvm_stats_collector.h"
#include "collectors/mutator_cpu_collector.h"

namespace jvmpulse {

std::vector<Plugin> all_plugins() {
  return {
      jvm_stats_plugin(),
      client_java_plugin(),
      mutator_cpu_plugin(),
      // one row a collector
      gc_pauses_plugin(),
      gc_forecasts_plugin(),
      g1_model_plugin(),
      copy_scan_plugin(),
      // These read the rows above.
      heap_outlook_plugin(),
  };
}

}  // namespace jvmpulse
