#include "exporter/replay/log_sets.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.h"
#include "exporter/replay/log_input.h"
#include "sources/jvm/gclog/tail/log_names.h"
#include "sources/jvm/gclog/tail/rotation.h"

namespace jvmpulse {
namespace {

namespace fs = std::filesystem;

struct NamedSet {
  fs::path stem;
  std::vector<LogProbe> files;
};

// The path of a file's log: without what rotation adds, or OpenJ9's number as in verbosegc.003.log.
fs::path stem_of(const std::string& path, const Rotations& rotations) {
  fs::path live = rotations.live_name_of(path);
  const LogNames ring = LogNames::of_openj9_file(live.filename().string(), false);
  if (!ring.live.empty() || !ring.prefix.ends_with('.') || !ring.suffix.starts_with('.')) return live;
  return live.parent_path() / (ring.prefix + ring.suffix.substr(1));
}

// Then they are two logs whatever their names say, as gc.log.7 and gc.log.8 are under %p.
bool were_written_at_once(const LogProbe& one, const LogProbe& other) {
  if (!one.time || !one.last_time || !other.time || !other.last_time || begin_alike(one, other)) return false;
  return *one.time < *other.last_time && *other.time < *one.last_time;
}

bool show_the_same_jvm(const LogProbe& one, const LogProbe& other) {
  constexpr Seconds kClockSlack{1};
  if (!one.time || !one.uptime || !other.time || !other.uptime) return false;
  return std::chrono::abs((*one.time - *one.uptime) - (*other.time - *other.uptime)) < kClockSlack;
}

bool clash(const LogProbe& one, const LogProbe& other) {
  const bool are_known = one.format != GcLogFormat::kUnknown && other.format != GcLogFormat::kUnknown;
  return (are_known && one.format != other.format) || were_written_at_once(one, other);
}

template <typename Relation>
bool any_pair(const NamedSet& one, const NamedSet& other, Relation are_related) {
  return std::ranges::any_of(one.files, [&](const LogProbe& file) {
    return std::ranges::any_of(other.files, [&](const LogProbe& rival) { return are_related(file, rival); });
  });
}

// Whether a file of `inner` begins amid the files of `outer`.
bool begins_amid(const NamedSet& inner, const NamedSet& outer) {
  const auto is_later = [](const LogProbe& one, const LogProbe& other) {
    return other.time && one.time > other.time;
  };
  return std::ranges::any_of(inner.files, [&](const LogProbe& file) {
    const NamedSet alone{{}, {file}};
    return any_pair(alone, outer, is_later) && any_pair(outer, alone, is_later);
  });
}

// As when someone has renamed a file. But two JVMs may also start in the same second.
bool are_parts_of_one_log(const NamedSet& one, const NamedSet& other) {
  const auto both_start = [](const LogProbe& a, const LogProbe& b) { return a.starts_jvm && b.starts_jvm; };
  return one.stem.parent_path() == other.stem.parent_path() && any_pair(one, other, show_the_same_jvm) &&
         !any_pair(one, other, clash) && !any_pair(one, other, both_start) &&
         !(begins_amid(one, other) && begins_amid(other, one));
}

std::vector<NamedSet> with_parts_joined(std::vector<NamedSet> parts) {
  std::vector<NamedSet> sets;
  for (NamedSet& part : parts) {
    const auto set =
        std::ranges::find_if(sets, [&](const NamedSet& known) { return are_parts_of_one_log(known, part); });
    if (set == sets.end()) {
      sets.push_back(std::move(part));
    } else {
      set->files.insert(set->files.end(), part.files.begin(), part.files.end());
    }
  }
  return sets;
}

// The numbers in the names say nothing: rotation goes round a ring.
void sort_oldest_first(std::vector<LogProbe>& files) {
  const auto count = [&](auto has) { return std::count_if(files.begin(), files.end(), has); };
  const bool by_time = count([](const LogProbe& file) { return file.time.has_value(); }) > 0;
  const bool by_uptime = count([](const LogProbe& file) { return file.uptime.has_value(); }) > 0 &&
                         count([](const LogProbe& file) { return file.starts_jvm; }) <= 1;
  const auto age = [&](const LogProbe& file) {
    if (!by_time && !by_uptime) return std::tuple(Seconds{}, file.modified);
    const Seconds without_pauses = file.starts_jvm ? Seconds::min() : Seconds::max();
    return std::tuple((by_time ? file.time : file.uptime).value_or(without_pauses), file.modified);
  };
  std::stable_sort(files.begin(), files.end(),
                   [&](const LogProbe& a, const LogProbe& b) { return age(a) < age(b); });
}

std::vector<LogSet> with_unique_names(std::vector<NamedSet> sets) {
  // Where two logs have one stem, what was taken for rotation is what tells them apart.
  std::map<fs::path, int> uses_of_stem;
  for (const NamedSet& set : sets) ++uses_of_stem[set.stem];
  for (NamedSet& set : sets) {
    if (uses_of_stem[set.stem] > 1) set.stem = fs::path(set.files.front().path).lexically_normal();
  }
  std::map<fs::path, int> uses_of_name;
  for (const NamedSet& set : sets) ++uses_of_name[set.stem.filename()];
  std::map<std::string, int> uses;
  std::vector<LogSet> named;
  for (NamedSet& set : sets) {
    std::string name =
        printable((uses_of_name[set.stem.filename()] > 1 ? set.stem : set.stem.filename()).string());
    if (name == kStandardInputPath) name = "stdin";
    if (const int use = ++uses[name]; use > 1) name += "-" + std::to_string(use);
    std::vector<LogCopy> copies = remove_copies(set.files);
    sort_oldest_first(set.files);
    named.push_back({std::move(name), std::move(set.files), std::move(copies)});
  }
  return named;
}

}  // namespace

std::vector<LogSet> group_into_sets(std::vector<LogProbe> files) {
  const auto normal_path = [](const LogProbe& file) {
    return fs::path(file.path).lexically_normal().string();
  };
  std::vector<std::string> paths(files.size());
  std::transform(files.begin(), files.end(), paths.begin(), normal_path);
  const Rotations rotations(paths);
  std::set<fs::path> seen;
  std::vector<NamedSet> sets;
  for (LogProbe& file : files) {
    if (!seen.insert(normal_path(file)).second) continue;
    const fs::path stem = stem_of(normal_path(file), rotations);
    auto set = std::find_if(sets.begin(), sets.end(), [&](const NamedSet& known) {
      return known.stem == stem && !any_pair(known, {stem, {file}}, clash);
    });
    if (set == sets.end()) set = sets.insert(set, {stem, {}});
    set->files.push_back(std::move(file));
  }
  return with_unique_names(with_parts_joined(std::move(sets)));
}

}  // namespace jvmpulse
