#include <cstdint>
#include <cstdlib>

#include "base/text.h"
#include "collectors/threads/thread_names.h"
#include "exporter/discovery/service_name.h"
#include "sources/linux/proc/proc_parsers.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvmpulse;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  parse_schedstat(text);
  parse_pressure(text);
  parse_partition_cores(text);
  if (count_cpu_list(text).value_or(1) <= 0) std::abort();
  if (const auto machine = parse_machine_stat(text); machine && machine->online_cpus <= 0) std::abort();
  if (const auto task = parse_task_stat(text); task && (task->user + task->system).count() < 0) std::abort();
  for (const std::string& label : {pool_of_thread(text, {}).name, name_from_main(text)}) {
    if (label != printable(label)) std::abort();
  }
  return 0;
}
