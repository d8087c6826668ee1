#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "collectors/sources/cgroup/cgroup_parsers.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvmpulse;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  parse_throttling(text);
  parse_container_identity(text);
  if (!(parse_quota_cores(text).value_or(1) > 0)) std::abort();
  const CgroupPath cgroup = find_cgroup_path(text, "cpu").value_or(CgroupPath{});
  for (const CgroupMount& mount : find_cgroup_mounts(text, cgroup.v2, "cpu")) {
    const auto steps = steps_below(mount.root, cgroup.path);
    if (steps && std::find(steps->begin(), steps->end(), "..") != steps->end()) std::abort();
  }
  return 0;
}
