#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

#include "sources/hotspot/memory/memory.h"

namespace jvmpulse::hotspot {

// A stretch of made-up memory, which counts how it is read.
struct MemoryImage : Memory {
  static constexpr Address kStart = 0x10000000;
  static constexpr std::size_t kSlack = 256;  // a read may run past the last structure

  Address allocate(std::size_t size) {
    const Address address = kStart + bytes.size() - kSlack;
    bytes.resize(bytes.size() + (size + 7) / 8 * 8);
    return address;
  }
  void write(Address address, std::string_view data) { bytes.replace(address - kStart, data.size(), data); }
  template <typename T = std::uint64_t>
  void put(Address address, std::type_identity_t<T> value) {
    std::memcpy(&bytes.at(address - kStart), &value, sizeof(T));
  }
  std::uint64_t word_at(Address address) const {
    std::uint64_t value = 0;
    std::memcpy(&value, &bytes.at(address - kStart), sizeof(value));
    return value;
  }
  Address word(std::uint64_t value) {
    const Address address = allocate(sizeof(value));
    put(address, value);
    return address;
  }
  Address text(std::string_view text) {
    const Address address = allocate(text.size() + 1);
    write(address, text);
    return address;
  }

  std::size_t read(std::span<const Extent> extents, std::span<char> into) const override {
    ++calls;
    std::size_t whole = 0;
    for (const Extent& extent : extents) {
      if (before_read) before_read(extent);
      const Address offset = extent.address - kStart;
      if (offset > bytes.size() || extent.size > bytes.size() - offset) break;
      std::copy_n(bytes.data() + offset, extent.size, into.data());
      into = into.subspan(extent.size);
      ++whole;
      ++reads;
    }
    return whole;
  }
  bool read_own(Address address, std::span<char> into) const override {
    const Extent extent{address, into.size()};
    return read({&extent, 1}, into) == 1;
  }
  bool is_still_the_jvm() const override { return true; }
  const File* library_file() const override { return nullptr; }

  std::string bytes = std::string(kSlack, '\0');
  std::function<void(const Extent&)> before_read;  // what the JVM does meanwhile
  mutable std::atomic<std::size_t> calls = 0;
  mutable std::atomic<std::size_t> reads = 0;
};

}  // namespace jvmpulse::hotspot
