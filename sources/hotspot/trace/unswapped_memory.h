#pragma once

#include <array>
#include <optional>

#include "sources/hotspot/memory/memory.h"

namespace jvmpulse::hotspot::trace {

// A JVM's memory without the pages that are swapped out, since a read would swap them in. Unlike other
// memories, it is for one thread at a time.
class UnswappedMemory final : public Memory {
 public:
  // Without /proc/PID/pagemap every page counts as present.
  UnswappedMemory(const Memory& memory, std::optional<File> pagemap);

  // Forgets what it knew of pages. While the process has nothing in swap, reads need no look at them.
  void begin_step(bool has_swap);
  // Whether the page is mapped now, so that a read adds nothing to the JVM's resident memory.
  bool is_present(Address address) const;
  bool has_refused() const { return has_refused_; }

  std::size_t read(std::span<const Extent> extents, std::span<char> into) const override;
  bool read_own(Address address, std::span<char> into) const override;
  bool is_still_the_jvm() const override { return memory_.is_still_the_jvm(); }
  const File* library_file() const override { return memory_.library_file(); }

 private:
  std::uint64_t entry_of(std::uint64_t page) const;
  bool refuses(const Extent& extent) const;

  const Memory& memory_;
  std::optional<File> pagemap_;
  std::uint64_t page_size_;
  bool has_swap_ = false;
  mutable bool has_refused_ = false;
  mutable std::optional<std::uint64_t> first_page_;  // of `entries_`
  mutable std::array<char, 64> entries_{};
};

}  // namespace jvmpulse::hotspot::trace
