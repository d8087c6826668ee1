#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <protozero/pbf_builder.hpp>
#include <unordered_map>
#include <utility>
#include <vector>

#include "collectors/stacks/own_code.h"
#include "collectors/threads/thread_names.h"
#include "exporter/http/gzip.h"
#include "exporter/views/stacks/profile_formats.h"
#include "exporter/views/stacks/stack_wording.h"

namespace jvmpulse {
namespace pprof {
namespace {

// The fields of pprof's profile.proto.
enum class Profile : protozero::pbf_tag_type {
  kSampleType = 1,
  kSample = 2,
  kMapping = 3,
  kLocation = 4,
  kFunction = 5,
  kStringTable = 6,
  kTimeNanos = 9,
  kDurationNanos = 10,
  kPeriodType = 11,
  kPeriod = 12,
  kComment = 13,
};
enum class ValueType : protozero::pbf_tag_type { kType = 1, kUnit = 2 };
enum class Sample : protozero::pbf_tag_type { kLocationId = 1, kValue = 2, kLabel = 3 };
enum class Label : protozero::pbf_tag_type { kKey = 1, kStr = 2 };
enum class Mapping : protozero::pbf_tag_type {
  kId = 1,
  kFilename = 5,
  kHasFunctions = 7,
  kHasFilenames = 8,
  kHasLineNumbers = 9,
  kHasInlineFrames = 10,
};
enum class Location : protozero::pbf_tag_type { kId = 1, kMappingId = 2, kLine = 4 };
enum class Line : protozero::pbf_tag_type { kFunctionId = 1, kLine = 2 };
enum class Function : protozero::pbf_tag_type { kId = 1, kName = 2, kFilename = 4 };

constexpr std::uint64_t kOnlyMapping = 1;

// "com/shop/Orders.java", which `pprof -source_path` finds.
std::string source_path_of(const JavaMethod& method) {
  if (method.source_file.empty()) return "";
  std::string folder = method.class_name.substr(0, method.class_name.rfind('.') + 1);
  std::ranges::replace(folder, '.', '/');
  return folder + method.source_file;
}

class Writer {
 public:
  std::string write(const TakenProfile& taken) && {
    const StackProfile& profile = *taken.profile;
    const std::string kind = profile.kind == ProfileKind::kCpu ? "cpu" : "wall";
    string_id("");
    add_value_type(Profile::kSampleType, "samples", "count");
    add_value_type(Profile::kSampleType, kind, "nanoseconds");
    add_value_type(Profile::kPeriodType, kind, "nanoseconds");
    out_.add_int64(Profile::kPeriod, profile.period.count());
    out_.add_int64(Profile::kTimeNanos, taken.origin.wall_time.count());
    out_.add_int64(Profile::kDurationNanos, profile.duration.count());
    add_mapping(taken.origin.target.name);
    for (const std::string& note : notes_on(taken)) out_.add_int64(Profile::kComment, string_id(note));
    for (const ProfileSample& sample : profile.samples)
      add_sample(sample, pool_of_thread(sample.thread_name, taken.origin.thread_rules));
    for (const std::string* text : strings_) out_.add_string(Profile::kStringTable, *text);
    return std::move(bytes_);
  }

 private:
  // A function and a line: several of them where code is inlined, the innermost first.
  using Lines = std::vector<std::pair<std::uint64_t, int>>;

  std::int64_t string_id(const std::string& text) {
    const auto [entry, is_new] = string_ids_.try_emplace(text, std::ssize(strings_));
    if (is_new) strings_.push_back(&entry->first);
    return entry->second;
  }

  void add_value_type(Profile field, const std::string& type, const std::string& unit) {
    protozero::pbf_builder<ValueType> value_type(out_, field);
    value_type.add_int64(ValueType::kType, string_id(type));
    value_type.add_int64(ValueType::kUnit, string_id(unit));
  }

  // It tells pprof that there are no symbols to look for.
  void add_mapping(const std::string& name) {
    protozero::pbf_builder<Mapping> mapping(out_, Profile::kMapping);
    mapping.add_uint64(Mapping::kId, kOnlyMapping);
    mapping.add_int64(Mapping::kFilename, string_id(name));
    for (const Mapping has : {Mapping::kHasFunctions, Mapping::kHasFilenames, Mapping::kHasLineNumbers,
                              Mapping::kHasInlineFrames})
      mapping.add_bool(has, true);
  }

  std::uint64_t function_id(const std::string& name, const std::string& file) {
    const std::int64_t name_id = string_id(name);
    const auto [entry, is_new] = function_ids_.try_emplace(name_id, function_ids_.size() + 1);
    if (!is_new) return entry->second;
    protozero::pbf_builder<Function> function(out_, Profile::kFunction);
    function.add_uint64(Function::kId, entry->second);
    function.add_int64(Function::kName, name_id);
    function.add_int64(Function::kFilename, string_id(file));
    return entry->second;
  }

  std::uint64_t function_id(const JavaMethod& method) {
    const auto [entry, is_new] = method_ids_.try_emplace(&method);
    if (is_new) entry->second = function_id(name_of(method), source_path_of(method));
    return entry->second;
  }

  std::uint64_t location_id(Lines lines) {
    const auto [entry, is_new] = location_ids_.try_emplace(std::move(lines), location_ids_.size() + 1);
    if (!is_new) return entry->second;
    protozero::pbf_builder<Location> location(out_, Profile::kLocation);
    location.add_uint64(Location::kId, entry->second);
    location.add_uint64(Location::kMappingId, kOnlyMapping);
    for (const auto& [function, number] : entry->first) {
      protozero::pbf_builder<Line> line(location, Location::kLine);
      line.add_uint64(Line::kFunctionId, function);
      line.add_int64(Line::kLine, number);
    }
    return entry->second;
  }

  std::uint64_t location_named(const std::string& name) { return location_id({{function_id(name, ""), 0}}); }

  std::vector<std::uint64_t> locations_of(const JavaStack& stack, const PoolId& pool) {
    if (stack.empty()) return {location_named(stackless_frame_name(pool))};
    std::vector<std::uint64_t> locations;
    Lines lines;
    for (const StackFrame& frame : stack) {
      lines.emplace_back(function_id(*frame.method), frame.line);
      if (!frame.is_inlined || &frame == &stack.back())
        locations.push_back(location_id(std::exchange(lines, {})));
    }
    return locations;
  }

  void add_sample(const ProfileSample& taken, const PoolId& pool) {
    std::vector<std::uint64_t> locations = locations_of(taken.stack, pool);
    if (taken.is_truncated) locations.push_back(location_named(kTruncatedFrameName));
    const std::array<std::int64_t, 2> values{taken.count, taken.time.count()};
    protozero::pbf_builder<Sample> sample(out_, Profile::kSample);
    sample.add_packed_uint64(Sample::kLocationId, locations.begin(), locations.end());
    sample.add_packed_int64(Sample::kValue, values.begin(), values.end());
    const auto add_label = [&](const std::string& key, const std::string& value) {
      protozero::pbf_builder<Label> label(sample, Sample::kLabel);
      label.add_int64(Label::kKey, string_id(key));
      label.add_int64(Label::kStr, string_id(value));
    };
    add_label("thread", taken.thread_name);
    add_label("pool", pool.name);
    add_label("state", taken.is_running ? "running" : "waiting");
  }

  std::string bytes_;
  protozero::pbf_builder<Profile> out_{bytes_};
  std::unordered_map<std::string, std::int64_t> string_ids_;
  std::vector<const std::string*> strings_;
  std::unordered_map<std::int64_t, std::uint64_t> function_ids_;  // by the id of its name
  std::unordered_map<const JavaMethod*, std::uint64_t> method_ids_;
  std::map<Lines, std::uint64_t> location_ids_;
};

}  // namespace
}  // namespace pprof

std::string pprof_profile(const TakenProfile& taken) { return gzip(pprof::Writer().write(taken)); }

}  // namespace jvmpulse
