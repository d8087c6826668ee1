#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "sources/linux/cgroup/cgroup_parsers.h"
#include "sources/linux/resources/resource_parsers.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvmpulse;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  parse_throttling(text);
  parse_memory_stat(text, true);
  parse_memory_stat(text, false);
  parse_soft_limit(text, "Max open files");
  parse_container_identity(text);
  if (!(parse_quota_cores(text).value_or(1) > 0)) std::abort();
  const CgroupPath cgroup = find_cgroup_path(text, "cpu").value_or(CgroupPath{});
  for (const CgroupMount& mount : find_cgroup_mounts(text, cgroup.v2, "cpu")) {
    const auto descent = descent_from(mount.root, cgroup.path);
    if (descent && std::ranges::count(descent->names, "..") > 0) std::abort();
  }
  return 0;
}
