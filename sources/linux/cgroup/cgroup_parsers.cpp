#include "sources/linux/cgroup/cgroup_parsers.h"

#include <algorithm>
#include <limits>

#include "base/text.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kContainerIdLength = 64;
constexpr std::size_t kPodUidLength = 36;
constexpr std::size_t kStaticPodUidLength = 32;

bool comma_list_has(std::string_view list, std::string_view wanted) {
  while (!list.empty()) {
    if (next_field(list, ',') == wanted) return true;
  }
  return false;
}

// mountinfo writes a blank, tab, newline or backslash as three octal digits.
std::string unescape_mount_path(std::string_view text) {
  std::string path(next_field(text, '\\'));
  while (!text.empty()) {
    const std::string_view piece = next_field(text, '\\');
    unsigned char byte = '\\';
    const char* rest = std::from_chars(piece.data(), piece.substr(0, 3).end(), byte, 8).ptr;
    path.append(1, static_cast<char>(byte)).append(rest, piece.end());
  }
  return path;
}

std::vector<std::string> cgroup_path_steps(std::string_view path) {
  std::vector<std::string> steps;
  while (!path.empty()) {
    if (const std::string_view step = next_field(path, '/'); !step.empty()) steps.emplace_back(step);
  }
  return steps;
}

// "pod<uid>", or "kubepods-burstable-pod<uid with underscores>.slice".
std::string pod_uid_in(std::string_view step) {
  step = step.substr(0, step.find(".slice"));
  const std::size_t marker = step.rfind("pod");
  if (marker == std::string_view::npos) return {};
  std::string uid(step.substr(marker + 3));
  std::replace(uid.begin(), uid.end(), '_', '-');
  const bool fits = uid.size() == kPodUidLength || uid.size() == kStaticPodUidLength;
  return fits && uid.find_first_not_of("0123456789abcdef-") == std::string::npos ? uid : std::string();
}

// "<id>", "<runtime>-<id>.scope", or "<slice>:<runtime>:<id>".
std::string container_id_in(std::string_view step) {
  step = step.substr(0, step.find(".scope"));
  step = step.substr(step.find_last_of("-:") + 1);
  const bool is_id =
      step.size() == kContainerIdLength && step.find_first_not_of("0123456789abcdef") == step.npos;
  return std::string(is_id ? step : "");
}

}  // namespace

std::optional<CgroupPath> find_cgroup_path(std::string_view membership, std::string_view controller) {
  std::optional<CgroupPath> unified;
  while (!membership.empty()) {
    std::string_view line = next_line(membership);
    const std::string_view hierarchy = next_field(line, ':');
    const std::string_view controllers = next_field(line, ':');
    if (comma_list_has(controllers, controller)) return CgroupPath{.v2 = false, .path = std::string(line)};
    if (hierarchy == "0" && controllers.empty()) unified = CgroupPath{.v2 = true, .path = std::string(line)};
  }
  return unified;
}

std::vector<CgroupMount> find_cgroup_mounts(std::string_view mountinfo, bool v2,
                                            std::string_view controller) {
  std::vector<CgroupMount> mounts;
  while (!mountinfo.empty()) {
    std::string_view line = next_line(mountinfo);
    const std::size_t dash = line.find(" - ");
    if (dash == std::string_view::npos) continue;
    std::string_view tail = line.substr(dash + 3);
    if (next_word(tail) != (v2 ? "cgroup2" : "cgroup")) continue;
    next_word(tail);  // the source
    if (!v2 && !comma_list_has(next_word(tail), controller)) continue;
    for (int skipped = 0; skipped < 3; ++skipped) next_word(line);  // id, parent and device
    const std::string_view root = next_word(line);
    mounts.push_back({.root = unescape_mount_path(root), .point = unescape_mount_path(next_word(line))});
  }
  return mounts;
}

std::optional<Descent> descent_from(std::string_view root, std::string_view path) {
  const auto root_steps = cgroup_path_steps(root);
  const auto steps = cgroup_path_steps(path);
  const auto [root_rest, below] =
      std::mismatch(root_steps.begin(), root_steps.end(), steps.begin(), steps.end());
  const auto goes_up = [](const std::string& step) { return step == ".."; };
  if (!std::all_of(root_rest, root_steps.end(), goes_up) || std::any_of(below, steps.end(), goes_up)) {
    return std::nullopt;
  }
  return Descent{.unnamed = static_cast<std::size_t>(root_steps.end() - root_rest),
                 .names = {below, steps.end()}};
}

std::optional<double> parse_quota_cores(std::string_view text) {
  const std::string_view quota_text = next_word(text);
  const auto quota = parse_integer<std::int64_t>(quota_text);
  if (quota_text == "max" || (quota && *quota <= 0)) return std::numeric_limits<double>::infinity();
  const auto period = parse_integer<std::int64_t>(next_word(text));
  if (!quota || !period || *period <= 0) return std::nullopt;
  return static_cast<double>(*quota) / static_cast<double>(*period);
}

std::optional<Throttling> parse_throttling(std::string_view text) {
  const auto value = [&](std::string_view key) { return find_keyed_line(text, key).value_or(""); };
  const auto periods = parse_integer<std::int64_t>(value("nr_periods"));
  const auto throttled_periods = parse_integer<std::int64_t>(value("nr_throttled"));
  auto throttled = parse_time_counter<std::chrono::microseconds>(value("throttled_usec"));
  if (!throttled) throttled = parse_time_counter<std::chrono::nanoseconds>(value("throttled_time"));
  if (!periods || !throttled_periods || !throttled || *periods < 0 || *throttled_periods < 0)
    return std::nullopt;
  return Throttling{*periods, *throttled_periods, *throttled};
}

ContainerIdentity parse_container_identity(std::string_view membership) {
  ContainerIdentity identity;
  const auto cgroup = find_cgroup_path(membership, "cpu");
  if (!cgroup) return identity;
  // The innermost wins, as on a node that is itself a container.
  for (const std::string& step : cgroup_path_steps(cgroup->path)) {
    if (auto uid = pod_uid_in(step); !uid.empty()) identity = {.pod_uid = std::move(uid)};
    if (auto id = container_id_in(step); !id.empty()) identity.container_id = std::move(id);
  }
  return identity;
}

}  // namespace jvmpulse
