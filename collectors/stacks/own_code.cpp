#include "collectors/stacks/own_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "base/text.h"
#include "sources/hotspot/code/code_origin.h"

namespace jvmpulse {
namespace {

// "$$" is in the names that CGLIB, Spring, Guice, Weld and Javassist give. Scala and Kotlin put it in those
// of closures, which are the application's.
constexpr auto kMarksOfGeneratedClasses = std::to_array<std::string_view>(
    {"$$Lambda", "CGLIB$$", "$$EnhancerBy", "$$FastClassBy", "$$_Weld", "_$$_jvst", "$Proxy",
     "$HibernateProxy", "$ByteBuddy$", "$auxiliary$", "_ClientProxy", "_Subclass", "$Intercepted"});

constexpr auto kClassesThatOnlyWait = std::to_array<std::string_view>(
    {"java.lang.Object", "java.lang.Thread", "java.lang.VirtualThread", "java.lang.System$", "jdk.internal.",
     "sun.misc.Unsafe", "java.util.concurrent.locks."});

bool is_in_any(const JavaMethod& method, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return method.class_name.starts_with(prefix); });
}

bool is_generated(const JavaMethod& method) {
  const auto is_marked = [&](std::string_view mark) { return contains(method.class_name, mark); };
  // A compiler's bridge to a private member has the line of its class.
  return method.is_hidden || method.name.starts_with("access$") || method.source_file == "<generated>" ||
         std::ranges::any_of(kMarksOfGeneratedClasses, is_marked);
}

template <typename Test>
const StackFrame* first_frame_that(const JavaStack& stack, Test test) {
  const auto found =
      std::ranges::find_if(stack, [&](const StackFrame& frame) { return test(*frame.method); });
  return found == stack.end() ? nullptr : &*found;
}

}  // namespace

bool is_own_code(const JavaMethod& method) {
  return origin_of_class(method.class_name) == CodeOrigin::kApplication && !is_generated(method);
}

const StackFrame* first_own_frame(const JavaStack& stack) { return first_frame_that(stack, is_own_code); }

const StackFrame* telling_frame(const JavaStack& stack) {
  const auto is_library = [](const JavaMethod& method) {
    return origin_of_class(method.class_name) != CodeOrigin::kJdk && !is_generated(method);
  };
  const auto does_more = [](const JavaMethod& method) {
    return !is_in_any(method, kClassesThatOnlyWait) && !is_generated(method);
  };
  if (const StackFrame* own = first_own_frame(stack)) return own;
  if (const StackFrame* library = first_frame_that(stack, is_library)) return library;
  if (const StackFrame* caller = first_frame_that(stack, does_more)) return caller;
  return stack.empty() ? nullptr : &stack.front();
}

std::string name_of(const JavaMethod& method) { return method.class_name + '.' + method.name; }

std::string place_of(const StackFrame& frame) {
  return frame.line > 0 ? fmt::format("{}:{}", name_of(*frame.method), frame.line) : name_of(*frame.method);
}

std::string place_of(const JavaStack& stack) {
  const StackFrame* frame = telling_frame(stack);
  return frame == nullptr ? std::string() : place_of(*frame);
}

}  // namespace jvmpulse
