#include "exporter/sampling/collector_table.h"

#include "collectors/cpu/cpu_demand_collector.h"
#include "collectors/cpu/entitlement_collector.h"
#include "collectors/cpu/machine_cpu_collector.h"
#include "collectors/cpu/mutator_cpu_collector.h"
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/drop_in/client_java_collector.h"
#include "collectors/drop_in/micrometer_collector.h"
#include "collectors/exits/exits_collector.h"
#include "collectors/gc/copy_scan/copy_scan_collector.h"
#include "collectors/gc/g1/g1_collector.h"
#include "collectors/gc/gc_forecast_collector.h"
#include "collectors/gc/gc_pause_collector.h"
#include "collectors/gc/stalls/stall_collector.h"
#include "collectors/gc/symptoms/symptom_steps.h"
#include "collectors/heap/heap_outlook_collector.h"
#include "collectors/heap/heap_trace_collector.h"
#include "collectors/info/exporter_collector.h"
#include "collectors/info/jvm_stats_collector.h"
#include "collectors/info/target_info_collector.h"
#include "collectors/limits/hotspot_memory_collector.h"
#include "collectors/limits/memory_collector.h"
#include "collectors/limits/resources_collector.h"
#include "collectors/native/native_collector.h"
#include "collectors/sizing/sizing_collector.h"
#include "collectors/stacks/stacks_collector.h"
#include "collectors/stops/stops_collector.h"
#include "collectors/threads/executors_collector.h"
#include "collectors/threads/java_threads_collector.h"
#include "collectors/threads/threads_collector.h"
#include "findings/checkup_collector.h"
#include "findings/findings_collector.h"

namespace jvmpulse {

std::vector<Plugin> all_plugins() {
  return {
      machine_cpu_plugin(),
      exporter_plugin(),
      exits_plugin(),
      target_info_plugin(),
      process_cpu_plugin(),
      entitlement_plugin(),
      threads_plugin(),
      java_threads_plugin(),
      executors_plugin(),
      stacks_plugin(),
      hotspot_memory_plugin(),
      jvm_stats_plugin(),
      client_java_plugin(),
      micrometer_plugin(),
      mutator_cpu_plugin(),
      gc_pauses_plugin(),
      gc_stalls_plugin(),
      gc_forecasts_plugin(),
      g1_model_plugin(),
      copy_scan_plugin(),
      heap_outlook_plugin(),
      heap_trace_plugin(),
      native_memory_plugin(),
      memory_plugin(),
      resources_plugin(),
      cpu_demand_plugin(),
      stops_plugin(),
      findings_plugin(),
      checkup_plugin(),
      sizing_plugin(),
      // Internal steps.
      entitlement_step(),
      life_step(),
      heap_step(),
      leaks_step(),
      pause_stream_step(),
      pause_burden_step(),
      gc_symptoms_step(),
      hot_code_step(),
  };
}

std::vector<Plugin> all_collectors() {
  std::vector<Plugin> collectors = all_plugins();
  std::erase_if(collectors, [](const Plugin& plugin) { return plugin.presence == Presence::kInternal; });
  return collectors;
}

}  // namespace jvmpulse
