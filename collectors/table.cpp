#include "collectors/table.h"

#include "collectors/client_java_collector.h"
#include "collectors/copy_scan_collector.h"
#include "collectors/cpu_demand_collector.h"
#include "collectors/entitlement_collector.h"
#include "collectors/exporter_collector.h"
#include "collectors/findings_collector.h"
#include "collectors/g1_collector.h"
#include "collectors/gc_forecast_collector.h"
#include "collectors/gc_pause_collector.h"
#include "collectors/heap_outlook_collector.h"
#include "collectors/jvm_stats_collector.h"
#include "collectors/machine_cpu_collector.h"
#include "collectors/mutator_cpu_collector.h"
#include "collectors/process_cpu_collector.h"
#include "collectors/target_info_collector.h"
#include "collectors/threads_collector.h"

namespace jvmpulse {

std::vector<Plugin> all_plugins() {
  return {
      machine_cpu_plugin(),
      exporter_plugin(),
      target_info_plugin(),
      process_cpu_plugin(),
      entitlement_plugin(),
      threads_plugin(),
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
      cpu_demand_plugin(),
      findings_plugin(),
  };
}

}  // namespace jvmpulse
