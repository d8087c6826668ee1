#pragma once

#include <stdexcept>

#include "base/text.h"
#include "tests/sources/hotspot/fake_hotspot.h"

namespace jvmpulse::hotspot {

inline void stage_everything(FakeHotSpot& jvm) {
  const auto first = jvm.start("worker-1");
  const auto second = jvm.start("worker-2");
  const Address executor = jvm.make_executor(2, 5);
  jvm.employ(first, executor, true);
  jvm.employ(second, executor, true);
  jvm.block(first, second, true);
  jvm.park(second, first);
  jvm.block(jvm.start("waiter"), first);
  jvm.address = jvm.library.publish();
}

inline void demand_clean_names(const JavaThreads& threads) {
  const auto demand_clean = [](const std::string& name) {
    if (name.size() > 256 || printable(name) != name) throw std::logic_error("an unclean name");
  };
  for (const JavaThread& thread : threads.changed) demand_clean(thread.name);
  if (threads.most_contended) demand_clean(threads.most_contended->type);
}

// Reads a JVM while `script` damages it; nothing may be thrown. The first byte chooses the style. Each
// further 8 bytes take a tick, or overwrite a word with a number or with a pointer into the image.
inline void read_damaged_jvm(std::string_view script) {
  constexpr std::size_t kSmallAllowance = 5000;
  FakeHotSpot jvm(static_cast<Style>(script.empty() ? 0 : static_cast<unsigned char>(script[0]) % 3));
  stage_everything(jvm);
  Result<std::unique_ptr<HotSpotReader>> reader;
  std::chrono::seconds now{};
  const auto tick = [&] {
    if (!reader) reader = jvm.open(kSmallAllowance);
    if (!reader) return;
    const HotSpotReading reading = (*reader)->read(now += std::chrono::seconds(3));
    if (reading.threads) demand_clean_names(*reading.threads);
  };
  const std::size_t words = jvm.image.bytes.size() / 8;
  for (std::size_t at = 1, ticks = 0; at + 8 <= script.size() && ticks < 16; at += 8) {
    const unsigned action = value_at<std::uint8_t>(script, at) % 6;
    const Address place = MemoryImage::kStart + value_at<std::uint16_t>(script, at + 2) % words * 8;
    const std::uint64_t value = value_at<std::uint32_t>(script, at + 4);
    const Address other = MemoryImage::kStart + value % words * 8;
    if (action == 0) {
      tick();
      ++ticks;
    } else {
      const std::array<std::uint64_t, 5> values{value % 256,
                                                value << value_at<std::uint8_t>(script, at + 1) % 64,
                                                0 - value % 256, other, jvm.image.word_at(other)};
      jvm.image.put(place, values.at(action - 1));
    }
  }
  tick();
  tick();
}

}  // namespace jvmpulse::hotspot
