#include "collectors/stacks/hot_places.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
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

// Of the samples that have a method of the application anywhere in their stack.
struct CallerSamples {
  std::int64_t count = 0;
  std::size_t depth = 0;  // from the root
  std::string place;      // its first line that was seen
  int line = 0;
};

struct ThreadSamples {
  std::map<std::string, CallerSamples> by_caller;
  std::int64_t count = 0;
  std::map<std::string, MethodSamples> by_method;
};

void tally_callers(const ProfileSample& sample, ThreadSamples& thread) {
  std::set<const JavaMethod*> counted;
  for (std::size_t index = 0; index < sample.stack.size(); ++index) {
    const StackFrame& frame = sample.stack[index];
    if (!counted.insert(frame.method.get()).second || !is_own_code(*frame.method)) continue;
    CallerSamples& caller = thread.by_caller[name_of(*frame.method)];
    caller.count += sample.count;
    caller.depth = std::max(caller.depth, sample.stack.size() - index);
    if (!caller.place.empty() && caller.line <= frame.line) continue;
    caller.place = place_of(frame);
    caller.line = frame.line;
  }
}

std::string enclosing_place(const ThreadSamples& thread) {
  const CallerSamples* innermost = nullptr;
  for (const auto& [name, caller] : thread.by_caller) {
    const bool encloses =
        static_cast<double>(caller.count) >= kNearlyAllSamples * static_cast<double>(thread.count);
    if (encloses && (innermost == nullptr || caller.depth > innermost->depth)) innermost = &caller;
  }
  return innermost == nullptr ? "" : innermost->place;
}

std::map<int, ThreadSamples> tally_samples(const StackProfile& profile) {
  std::map<int, ThreadSamples> threads;
  for (const ProfileSample& sample : profile.samples) {
    const StackFrame* frame = telling_frame(sample.stack);
    const bool in_regex = std::any_of(
        sample.stack.data(), frame == nullptr ? sample.stack.data() : frame + 1,
        [](const StackFrame& callee) { return callee.method->class_name.starts_with("java.util.regex."); });
    tally_callers(sample, threads[sample.tid]);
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
    const MethodSamples& method = std::ranges::max_element(thread.by_method, {}, [](const auto& each) {
                                    return each.second.count;
                                  })->second;
    const auto last = std::ranges::find(before, tid, &HotPlace::tid);
    const auto hottest =
        std::ranges::max_element(method.by_place, {}, [](const auto& each) { return each.second; });
    places.push_back({.tid = tid,
                      .place = last != before.end() && method.by_place.contains(last->place) ? last->place
                                                                                             : hottest->first,
                      .share = static_cast<double>(method.count) / static_cast<double>(thread.count),
                      .enclosing = enclosing_place(thread),
                      .in_regex = 2 * method.in_regex > method.count,
                      .serves_requests = method.serves_requests});
  }
  return places;
}

}  // namespace jvmpulse
