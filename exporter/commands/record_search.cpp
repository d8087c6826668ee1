#include "exporter/commands/record_search.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <set>

#include "base/clock.h"
#include "base/format.h"
#include "base/text.h"
#include "exporter/discovery/target_choice.h"
#include "exporter/record/record_settings.h"
#include "exporter/views/text/typed_time.h"

namespace jvmpulse {
namespace {

// Of the unit and of the image. Under DynamicUser it is a link into /var/lib/private, which only root may
// enter.
constexpr const char* kServiceRecord = "/var/lib/jvmpulse";
constexpr const char* kPrivateServiceRecord = "/var/lib/private/jvmpulse";

// Empty if there is no such file, or if it leaves the default.
std::string storage_path_in(const char* config_file) try {
  return ConfigOrigin{.file = config_file}.load().storage.path;
} catch (const ConfigError&) {
  return "";
}

std::vector<std::string> record_places(const Config& config) {
  if (!config.storage.path.empty()) return {config.storage.path};
  if (::secure_getenv("STATE_DIRECTORY") != nullptr) {
    const std::string folder = default_record_folder();
    if (::access((std::filesystem::path(folder) / kRecordFileName).c_str(), F_OK) == 0) return {folder};
  }
  std::vector<std::string> places{default_record_folder(), storage_path_in("/etc/jvmpulse/jvmpulse.yml"),
                                  kServiceRecord};
  if (::access(kPrivateServiceRecord, F_OK) == 0) places.emplace_back(kPrivateServiceRecord);
  std::erase(places, "");
  return places;
}

std::string why_record_is_closed(const std::string& place, const RecordError& error) {
  if (error.reason == Reason::kPermissionDenied) {
    return fmt::format(
        "the record in {} is open only to its owner; use sudo, or ask the running jvmpulse with "
        "--server=localhost",
        place);
  }
  const bool is_damaged = error.reason == Reason::kRecordDamaged;
  return fmt::format("cannot read the record{}: {}", is_damaged ? ", which is damaged" : "", error.what());
}

// Throws std::runtime_error if none can be opened.
FoundRecord open_newest_record(const std::vector<std::string>& places) {
  std::vector<std::pair<double, FoundRecord>> opened;
  std::vector<std::string> absent;
  std::vector<std::string> others;
  std::set<std::filesystem::path> tried;
  for (const std::string& place : places) {
    std::error_code unresolved;
    const std::filesystem::path real = std::filesystem::weakly_canonical(place, unresolved);
    if (!tried.insert(unresolved ? std::filesystem::path(place) : real).second) continue;
    try {
      std::unique_ptr<RecordReader> reader = open_record(place);
      const double newest = reader->extent().newest.value_or(0);
      opened.emplace_back(newest, FoundRecord{place, std::move(reader)});
    } catch (const RecordError& error) {
      if (error.reason == Reason::kNotFound) {
        absent.push_back(place);
      } else {
        others.push_back(why_record_is_closed(place, error));
      }
    }
  }
  if (opened.empty() && !others.empty()) throw std::runtime_error(joined(others, "; also, "));
  if (opened.empty()) {
    throw std::runtime_error(
        fmt::format("there is no record in {}. A running jvmpulse writes one; give its folder with "
                    "--storage.path, or ask it with --server",
                    joined(absent, " or ")));
  }
  std::ranges::stable_sort(opened, std::greater(), &std::pair<double, FoundRecord>::first);
  for (auto older = opened.begin() + 1; older != opened.end(); ++older)
    others.push_back(fmt::format("there is another record; --storage.path={} reads it", older->second.path));
  opened.front().second.others = std::move(others);
  return std::move(opened.front().second);
}

}  // namespace

FoundRecord find_record(const ConfigOrigin& origin) {
  FoundRecord found = open_newest_record(record_places(origin.load()));
  for (const std::string& other : found.others) std::cerr << "jvmpulse: " << printable(other) << '\n';
  return found;
}

std::string as_known_here(const std::string& wanted, std::span<const TargetIdentity> targets,
                          const Config& config) try {
  constexpr double kMostSecondsApart = 2;  // the kernel's boot time wavers
  if (wanted.empty() || parse_integer<int>(wanted) ||
      std::ranges::count(targets, wanted, &TargetIdentity::name) > 0)
    return wanted;
  std::vector<TargetIdentity> as_recorded;
  const FoundRecord record = open_newest_record(record_places(config));
  for (const RecordedLife& life : record.reader->lives({.since = to_seconds(wall_now())})) {
    const auto same = std::ranges::find(targets, life.pid, &TargetIdentity::pid);
    if (same != targets.end() && same->started_at && life.started &&
        std::abs(to_seconds(*same->started_at) - *life.started) <= kMostSecondsApart)
      as_recorded.push_back({.name = life.target, .pid = life.pid, .labels = life.labels});
  }
  const TargetIdentity& chosen = choose_target(as_recorded, wanted);
  // Its service alone may also fit a JVM that the server does not watch.
  const bool is_its_own = wanted == chosen.name || wanted != chosen.labels.service;
  return is_its_own && chosen.pid ? std::to_string(*chosen.pid) : wanted;
} catch (const std::runtime_error&) {
  return wanted;
}

}  // namespace jvmpulse
