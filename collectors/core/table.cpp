#include "collectors/core/table.h"

#include "collectors/cpu/cpu_demand_collector.h"
#include "collectors/cpu/entitlement_collector.h"
#include "collectors/cpu/machine_cpu_collector.h"
#include "collectors/cpu/mutator_cpu_collector.h"
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/findings/findings_collector.h"
#include "collectors/gc/copy_scan/copy_scan_collector.h"
#include "collectors/gc/g1/g1_collector.h"
#include "collectors/gc/gc_forecast_collector.h"
#include "collectors/gc/gc_pause_collector.h"
#include "collectors/identity/exporter_collector.h"
#include "collectors/identity/target_info_collector.h"
#include "collectors/jvm/client_java_collector.h"
#include "collectors/jvm/jvm_stats_collector.h"
#include "collectors/memory/heap_outlook_collector.h"
#include "collectors/threads/threads_collector.h"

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
