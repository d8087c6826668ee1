#include "collectors/sources/gclog/locate/container_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <filesystem>

namespace jvmpulse {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHostLogs = "/var/log/";
// From containers/ to pods/, and under Docker on from there to its own folder.
constexpr int kMostLinksToLog = 4;
constexpr std::size_t kLeastDigitsOfId = 8;

// POD_NAMESPACE_CONTAINER-ID.log, where the kubelet cuts the id to keep within the longest name.
bool is_link_of(std::string_view name, std::string_view container_id) {
  const bool may_be_cut = name.size() == NAME_MAX;
  if (!name.ends_with(".log")) return false;
  name.remove_suffix(std::string_view(".log").size());
  const std::string_view id = name.substr(name.rfind('-') + 1);
  return may_be_cut ? id.size() >= kLeastDigitsOfId && container_id.starts_with(id) : id == container_id;
}

// A link's target is in the host's terms. The host's other folders are sought as they lie beside its logs.
std::string as_mounted(const Directory& machine, const std::string& logs, const std::string& on_host) {
  if (on_host.starts_with(kHostLogs)) return logs + on_host.substr(kHostLogs.size());
  const std::string beside = (fs::path(logs + "../.." + on_host)).lexically_normal();
  return machine.read_link(beside) || machine.status(beside) ? beside : on_host;
}

}  // namespace

Result<std::string> find_container_log(const Directory& machine, const std::string& logs_path,
                                       const std::string& container_id) {
  std::error_code unused;
  const std::string logs = (fs::absolute(logs_path, unused) / "").lexically_normal();
  const auto names = machine.list(logs + "containers");
  if (names) {
    const auto link = std::find_if(names->begin(), names->end(),
                                   [&](const std::string& name) { return is_link_of(name, container_id); });
    if (link != names->end()) {
      std::string path = logs + "containers/" + *link;
      for (int links = 0; links < kMostLinksToLog; ++links) {
        const auto target = machine.read_link(path);
        if (!target) break;
        path = target->starts_with('/')
                   ? as_mounted(machine, logs, *target)
                   : (fs::path(path).parent_path() / *target).lexically_normal().string();
      }
      return path;
    }
  }
  std::string docker =
      fs::path(fmt::format("{0}../lib/docker/containers/{1}/{1}-json.log", logs, container_id))
          .lexically_normal();
  if (!machine.status(docker).failed_with(Reason::kNotFound)) return docker;
  if (names.failed_with(Reason::kPermissionDenied)) return names.problem();
  return Problem{Reason::kNotFound, logs + "containers has no log of its container"};
}

}  // namespace jvmpulse
