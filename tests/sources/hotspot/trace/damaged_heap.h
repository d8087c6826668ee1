#pragma once

#include <array>
#include <cmath>
#include <stdexcept>
#include <string_view>

#include "base/text.h"
#include "tests/sources/hotspot/trace/fake_g1.h"

namespace jvmpulse::hotspot::trace {

// A little of each thing that a trace treats apart.
inline void stage_heap(FakeG1& jvm) {
  const std::string entry = "java/lang/ThreadLocal$ThreadLocalMap$Entry",
                    node = "java/util/concurrent/LinkedBlockingQueue$Node";
  jvm.add_class("shop/Carts", {}, {"open", "queue", "others"});
  jvm.add_class("shop/Cart", {"items", "next"});
  jvm.add_class(entry, {"referent", "value"});
  jvm.add_class(node, {"item", "next"});
  std::vector<Address> carts(700), others;
  Address last = 0;
  for (std::size_t index = 0; index < 12; ++index) {
    const FakeG1::Tag tag = index % 3 == 0 ? FakeG1::kEden : FakeG1::kOld;
    carts[index * 50] = last = jvm.make("shop/Cart", {{"items", jvm.bytes(8, tag)}, {"next", last}}, tag);
  }
  for (const auto& [type, fields] :
       std::map<std::string, FakeG1::Names>{{"java/lang/ThreadLocal", {"threadLocalHashCode"}},
                                            {"java/lang/Thread", {"eetop"}},
                                            {"java/lang/ref/SoftReference", {"referent"}},
                                            {"java/nio/DirectByteBuffer", {"capacity", "att"}},
                                            {"jdk/internal/vm/StackChunk", {"size"}}}) {
    jvm.add_class(type, fields);
    others.push_back(jvm.make(type));
  }
  others.push_back(jvm.make(entry, {{"referent", others[1]}, {"value", jvm.bytes(8)}}));
  jvm.set_static("shop/Carts", "open", jvm.list(carts));
  jvm.set_static("shop/Carts", "others", jvm.list(others));
  jvm.set_static("shop/Carts", "queue", jvm.make(node, {{"next", jvm.make(node, {{"item", jvm.bytes(8)}})}}));
  jvm.add_local_variable(jvm.bytes(8, FakeG1::kEden));
  jvm.publish();
}

inline void demand_sound(const HeapTrace& trace) {
  const auto demand = [](const std::string& name, double number) {
    if (printable(name) != name || !std::isfinite(number) || number < 0)
      throw std::logic_error("an unsound " + name);
  };
  demand("coverage", trace.coverage);
  for (const ClassUse& use : trace.classes) demand(use.name, use.bytes);
  for (const LoaderUse& use : trace.loaders) demand(use.name, use.classes);
  if (!trace.reachable) return;
  demand("sum", trace.reachable->bytes);
  for (const HeapHolder& holder : trace.reachable->holders) {
    for (const std::string& step : holder.path) demand(step, holder.bytes);
  }
}

// Traces a heap while `script` damages it; nothing may be thrown. The first byte is the CPU time of a step.
// Each further 8 bytes let a step pass, or overwrite a word with a number or with a pointer into the image.
inline Result<HeapTrace> trace_damaged_heap(std::string_view script) {
  FakeG1 jvm(3, 13);
  stage_heap(jvm);
  const std::size_t words = jvm.image.bytes.size() / 8;
  const std::chrono::milliseconds step_cost(10 +
                                            (script.empty() ? 0 : static_cast<unsigned char>(script[0])));
  std::size_t at = 1;
  const auto damage = [&] {
    for (; at + 8 <= script.size(); at += 8) {
      const unsigned action = value_at<std::uint8_t>(script, at) % 6;
      if (action == 0) break;
      const Address place = MemoryImage::kStart + value_at<std::uint16_t>(script, at + 2) % words * 8;
      const std::uint64_t value = value_at<std::uint32_t>(script, at + 4);
      const Address other = MemoryImage::kStart + value % words * 8;
      const std::array<std::uint64_t, 5> values{value % 256,
                                                value << value_at<std::uint8_t>(script, at + 1) % 64,
                                                0 - value % 256, other, jvm.image.word_at(other)};
      jvm.image.put(place, values.at(action - 1));
    }
    at += 8;
  };
  damage();
  auto trace = jvm.trace([&](int step) {
    damage();
    return step * step_cost;
  });
  if (trace) demand_sound(*trace);
  return trace;
}

}  // namespace jvmpulse::hotspot::trace
