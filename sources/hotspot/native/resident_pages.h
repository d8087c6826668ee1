#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/file.h"
#include "sources/hotspot/memory/memory.h"

namespace jvmpulse::hotspot {

struct AddressRange {
  Address begin = 0;
  Address end = 0;

  std::uint64_t size() const { return end - begin; }
  bool holds(Address address) const { return begin <= address && address < end; }
};

// Which pages of a process are in memory, from /proc/PID/pagemap. That is read 512 pages at a time, since
// each read holds the process's mmap lock, and remembered. Throws Misread if it cannot be read.
class ResidentPages {
 public:
  static constexpr std::size_t kWindowPages = 512;
  enum class Kind : std::uint8_t {
    kPresent,
    kAnonymous,  // present, and neither a file's page nor the kernel's page of zeros
    kSwapped,
  };

  ResidentPages();

  std::uint64_t page_size() const { return page_size_; }
  std::uint64_t window_size() const { return page_size_ * kWindowPages; }

  // `written` lies in a page that the process has written to. It shows whether the kernel marks
  // the pages that only this process maps, which tells them from the page of zeros.
  void open(File pagemap, Address written);
  void close();
  // How many of its bytes lie in such pages.
  std::uint64_t bytes_in(AddressRange range, Kind kind);
  bool is(Address address, Kind kind) { return bytes_in({address, address + 1}, kind) == 1; }
  // Whether all of it is present. Before it says no, it asks the kernel again.
  bool may_read(Extent extent);
  void forget() { Windows().swap(windows_); }

 private:
  using Window = std::array<std::bitset<kWindowPages>, 3>;  // by Kind
  using Windows = std::unordered_map<std::uint64_t, Window>;

  const Window& window(std::uint64_t index);

  std::optional<File> pagemap_;
  std::uint64_t page_size_;
  bool marks_exclusive_pages_ = true;
  Windows windows_;
};

// A JVM's memory without the pages that are not resident. To read one would swap it in or make the kernel
// allocate for it. For one thread at a time.
class ResidentOnlyMemory final : public Memory {
 public:
  // It picks pages that may be read even so, unless they are swapped.
  using Exemption = std::function<bool(Address)>;

  ResidentOnlyMemory(const Memory& memory, ResidentPages& pages, Exemption is_exempt = {})
      : memory_(memory), pages_(pages), is_exempt_(std::move(is_exempt)) {}

  std::size_t read(std::span<const Extent> extents, std::span<char> into) const override;
  bool read_own(Address address, std::span<char> into) const override;
  bool is_still_the_jvm() const override { return memory_.is_still_the_jvm(); }
  const File* library_file() const override { return memory_.library_file(); }

 private:
  bool may_read(Extent extent) const;

  const Memory& memory_;
  ResidentPages& pages_;
  Exemption is_exempt_;
};

}  // namespace jvmpulse::hotspot
