#include "collectors/stacks/hot_places.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

#include "collectors/stacks/known_frames.h"
#include "collectors/stacks/own_code.h"

namespace jvmpulse {
namespace {

struct MethodSamples {
  std::int64_t count = 0;
  std::int64_t in_regex = 0;
  bool serves_requests = false;
  std::map<std::string, std::int64_t> by_place;
};

struct ThreadSamples {
  std::int64_t count = 0;
  std::map<std::string, MethodSamples> by_method;
};

std::map<int, ThreadSamples> tally_samples(const StackProfile& profile) {
  std::map<int, ThreadSamples> threads;
  for (const ProfileSample& sample : profile.samples) {
    const StackFrame* frame = telling_frame(sample.stack);
    const bool in_regex = std::any_of(sample.stack.data(), frame == nullptr ? sample.stack.data() : frame + 1,
                                      [](const StackFrame& callee) {
                                        return callee.method->class_name.starts_with("java.util.regex.");
                                      });
    for (const int tid : {0, sample.tid}) {
      threads[tid].count += sample.count;
      if (frame == nullptr) continue;
      MethodSamples& method = threads[tid].by_method[name_of(*frame->method)];
      method.count += sample.count;
      method.in_regex += in_regex ? sample.count : 0;
      method.serves_requests = method.serves_requests || serves_requests(sample.stack);
      method.by_place[place_of(*frame)] += sample.count;
    }
  }
  return threads;
}

}  // namespace

std::vector<HotPlace> find_hot_places(const StackProfile& profile, std::span<const HotPlace> before) {
  constexpr std::int64_t kFewestSamples = 8;
  std::vector<HotPlace> places;
  for (const auto& [tid, thread] : tally_samples(profile)) {
    if (thread.count < kFewestSamples || thread.by_method.empty()) continue;
    const MethodSamples& method =
        std::ranges::max_element(thread.by_method, {}, [](const auto& each) { return each.second.count; })->second;
    const auto last = std::ranges::find(before, tid, &HotPlace::tid);
    const auto hottest = std::ranges::max_element(method.by_place, {}, [](const auto& each) { return each.second; });
    places.push_back({.tid = tid,
                      .place = last != before.end() && method.by_place.contains(last->place) ? last->place : hottest->first,
                      .share = static_cast<double>(method.count) / static_cast<double>(thread.count),
                      .in_regex = 2 * method.in_regex > method.count,
                      .serves_requests = method.serves_requests});
  }
  return places;
}

}  // namespace jvmpulse
