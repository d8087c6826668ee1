#include "exporter/replay/log_sets.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "collectors/sources/io/text.h"
#include "exporter/replay/log_input.h"

namespace jvmpulse {
namespace {

namespace fs = std::filesystem;

struct NamedSet {
  fs::path stem;
  std::vector<LogProbe> files;
};

// gc.log.3, gc.log.3.current (JDK 8), gc.log-20260101.gz (logrotate) and verbosegc.003.log (OpenJ9).
class RotationNames {
 public:
  fs::path stem_of(const std::string& path) const {
    const fs::path file = fs::path(path).lexically_normal();
    std::string name = file.filename().string();
    RE2::Replace(&name, suffix_, "");
    RE2::Replace(&name, ring_number_, "\\1");
    return file.parent_path() / (name.empty() ? file.filename().string() : name);
  }

 private:
  RE2 suffix_{R"((\.\d+(\.current)?|-\d{8,})?(\.gz)?$)"};
  RE2 ring_number_{R"(\.0\d\d(\.[a-z]+)$)"};
};

bool show_the_same_jvm(const LogProbe& one, const LogProbe& other) {
  constexpr Seconds kClockSlack{1};
  if (!one.time || !one.uptime || !other.time || !other.uptime || (one.starts_jvm && other.starts_jvm))
    return false;
  return std::chrono::abs((*one.time - *one.uptime) - (*other.time - *other.uptime)) < kClockSlack;
}

bool belongs_to(const NamedSet& set, const LogProbe& file, const fs::path& stem) {
  if (stem.parent_path() != set.stem.parent_path()) return false;
  const auto clashes = [&](const LogProbe& member) {
    return member.format != file.format && member.format != GcLogFormat::kUnknown &&
           file.format != GcLogFormat::kUnknown;
  };
  if (std::any_of(set.files.begin(), set.files.end(), clashes)) return false;
  return stem == set.stem || std::any_of(set.files.begin(), set.files.end(), [&](const LogProbe& member) {
           return show_the_same_jvm(member, file);
         });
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
  const RotationNames names;
  std::set<fs::path> seen;
  std::vector<NamedSet> sets;
  for (LogProbe& file : files) {
    if (!seen.insert(fs::path(file.path).lexically_normal()).second) continue;
    const fs::path stem = names.stem_of(file.path);
    auto set = std::find_if(sets.begin(), sets.end(),
                            [&](const NamedSet& known) { return belongs_to(known, file, stem); });
    if (set == sets.end()) set = sets.insert(set, {stem, {}});
    set->files.push_back(std::move(file));
  }
  return with_unique_names(std::move(sets));
}

}  // namespace jvmpulse
