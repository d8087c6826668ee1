#pragma once

#include <zlib.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "sources/hotspot/stacks/dump_reader.h"

namespace jvmpulse::hotspot {

// The parts of a real JVM's memory that one thread dump read. tests/data/stacks/record.py makes them.
//
// A file is gzipped. It has the JVM's own dump as text, a NUL, the address of libjvm.so, and then the
// regions, each as its address, its size and its bytes. The numbers have 8 bytes.
class RecordedJvm : public Memory, public KernelThreads {
 public:
  RecordedJvm() = default;
  explicit RecordedJvm(const std::string& path) {
    const std::string file = inflate_file(path);
    expected = file.substr(0, file.find('\0'));
    std::size_t at = expected.size() + 1;
    const auto take_number = [&] { return value_at<std::uint64_t>(file, (at += 8) - 8); };
    library = take_number();
    while (at < file.size()) {
      const Address address = take_number();
      const std::size_t size = take_number();
      regions[address] = file.substr(at, size);
      at += size;
    }
  }

  // All of a file but its text.
  std::string serialize() const {
    std::string bytes;
    const auto add_number = [&](std::uint64_t number) {
      bytes.append(reinterpret_cast<const char*>(&number), 8);
    };
    add_number(library);
    for (const auto& [address, region] : regions) {
      add_number(address);
      add_number(region.size());
      bytes += region;
    }
    return bytes;
  }

  // Null if it was not recorded.
  char* byte_at(Address address) {
    const auto next = regions.upper_bound(address);
    if (next == regions.begin()) return nullptr;
    auto& [start, region] = *std::prev(next);
    return address - start < region.size() ? &region[address - start] : nullptr;
  }
  void write(Address address, std::string_view bytes) {
    for (const char byte : bytes) {
      if (char* const place = byte_at(address++)) *place = byte;
    }
  }
  void write_word(Address address, std::uint64_t word) {
    write(address, {reinterpret_cast<const char*>(&word), 8});
  }

  // An extent must begin in a region. What lies beyond that reads as zeros.
  std::size_t read(std::span<const Extent> extents, std::span<char> into) const override {
    std::size_t whole = 0;
    for (const Extent& extent : extents) {
      if (before_read) before_read(extent);
      const auto next = regions.upper_bound(extent.address);
      if (next == regions.begin()) break;
      const auto& [start, region] = *std::prev(next);
      if (extent.address - start >= region.size()) break;
      const std::size_t copied = region.copy(into.data(), extent.size, extent.address - start);
      std::fill_n(into.data() + copied, extent.size - copied, '\0');
      into = into.subspan(extent.size);
      ++whole;
    }
    return whole;
  }
  bool read_own(Address address, std::span<char> into) const override {
    const Extent extent{address, into.size()};
    return read({&extent, 1}, into) == 1;
  }
  bool is_still_the_jvm() const override { return true; }
  const File* library_file() const override { return nullptr; }

  std::optional<int> tid_of(int own_tid) override { return own_tid; }
  std::string name_of(int /*tid*/) override { return "kernel's name"; }
  bool is_asleep(int /*tid*/) override { return false; }

  std::string expected;
  Address library = 0;
  std::map<Address, std::string> regions;
  std::function<void(const Extent&)> before_read;  // what the JVM does meanwhile

 private:
  static std::string inflate_file(const std::string& path) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file) throw std::runtime_error("cannot open " + path);
    std::string bytes;
    std::array<char, 65536> buffer{};
    for (int size = 0; (size = gzread(file.get(), buffer.data(), buffer.size())) > 0;) {
      bytes.append(buffer.data(), static_cast<std::size_t>(size));
    }
    return bytes;
  }
};

inline constexpr std::array<std::string_view, 3> kRecordedJvms{"jdk8-x86_64", "jdk17-aarch64",
                                                               "jdk27-x86_64"};

inline ThreadDump read_whole_dump(DumpReader& reader) {
  for (;;) {
    if (auto dump = reader.step([] { return false; })) return std::move(*dump);
  }
}

}  // namespace jvmpulse::hotspot
