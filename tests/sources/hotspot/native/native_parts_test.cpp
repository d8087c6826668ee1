#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <random>
#include <sstream>
#include <string>

#include "base/directory.h"
#include "sources/hotspot/memory/memory_reader.h"
#include "sources/hotspot/native/free_chunks.h"
#include "sources/hotspot/native/mapped_chunks.h"
#include "sources/hotspot/native/page_count.h"
#include "sources/hotspot/native/resident_counts.h"

namespace jvmpulse::hotspot {
namespace {

// 256 MiB of this process's own addresses, which a test fills.
class OwnPages : public testing::Test, private Memory {
 protected:
  using Kind = ResidentPages::Kind;
  static constexpr std::uint64_t kSize = 256 << 20;
  static constexpr std::uint64_t kMallocHeap = 64 << 20;

  OwnPages() {
    madvise(mapping_.bytes().data(), mapping_.bytes().size(), MADV_NOHUGEPAGE);
    pages.open(std::move(*Directory::open("/proc/self")->open_kernel_file("pagemap")),
               reinterpret_cast<Address>(this));
  }

  char* at(Address address) const { return mapping_.bytes().data() + (address - start_); }
  void put(Address address, std::uint64_t word) const { std::memcpy(at(address), &word, sizeof(word)); }

  void map(AddressRange range, const char* rest = "rw-p 00000000 00:00 0") {
    std::ostringstream line;
    line << std::hex << range.begin << '-' << range.end << ' ' << rest;
    space.add_mapping(line.str());
  }

  // A libc whose main arena has a top of 1 MiB at the end of 2 MiB, and a bin with two chunks of 64 bytes.
  void lay_out_malloc(std::uint64_t top_offset) {
    const Address arena = base + 512;
    const Address top_field = arena + top_offset;
    const Address brk = base + (1 << 20);
    for (Address head = top_field; head < top_field + std::uint64_t{127} * 16; head += 16) {
      put(head + 16, head);
      put(head + 24, head);
    }
    put(top_field, brk + (1 << 20));
    put(brk + (1 << 20) + 8, (1 << 20) | 1);
    put(top_field + 2048, kMallocHeap + 32);  // the map of bins, which may look like a link to an arena
    put(top_field + 2064, arena);
    put(top_field + 2088, 2 << 20);
    put(base + 128, std::uint64_t{65536} << 32);
    put(base + 160, brk);
    const std::array ring{top_field + 48, brk + 4096, brk + 8192};
    for (std::size_t index = 0; index < ring.size(); ++index) {
      if (index > 0) put(ring[index] + 8, 64 | 1);
      put(ring[index] + 16, ring[(index + 1) % 3]);
      put(ring[index] + 24, ring[(index + 2) % 3]);
    }
    map({base, base + 4096}, "rw-p 001d3000 fe:00 12 /usr/lib/libc.so.6");
    map({brk, brk + (2 << 20)}, "rw-p 00000000 00:00 0      [heap]");
  }

  Result<FreeBytes> count_free() {
    pages.forget();
    return attempt([&] {
      MemoryReader reader(memory);
      AddressSpace copy = space;
      MallocArenas arenas(reader, copy);
      while (!arenas.advance()) continue;
      FreeChunkCount count(memory, pages, arenas);
      while (!count.advance()) continue;
      return count.total();
    });
  }

 private:
  std::size_t read(std::span<const Extent> extents, std::span<char> into) const override {
    std::size_t whole = 0;
    for (; whole < extents.size() && read_own(extents[whole].address, into.first(extents[whole].size));
         ++whole)
      into = into.subspan(extents[whole].size);
    return whole;
  }
  bool read_own(Address address, std::span<char> into) const override {
    if (address < start_ || address - start_ > kSize - into.size()) return false;
    std::memcpy(into.data(), at(address), into.size());
    return true;
  }
  bool is_still_the_jvm() const override { return true; }
  const File* library_file() const override { return nullptr; }

  UndumpedMemory mapping_ = UndumpedMemory::allocate(kSize);
  Address start_ = reinterpret_cast<Address>(mapping_.bytes().data());

 protected:
  const Address base = start_ + kMallocHeap - start_ % kMallocHeap;
  ResidentPages pages;
  ResidentOnlyMemory memory{*this, pages};
  AddressSpace space{{}};
};

TEST_F(OwnPages, OnlyWrittenPagesCountAndOthersAreNeverRead) {
  const std::uint64_t page = pages.page_size();
  const Address edge = base + pages.window_size();
  std::memset(at(edge - 2 * page), 1, 3 * page);
  EXPECT_EQ(*static_cast<volatile char*>(at(edge + page)), 0) << "this maps the kernel's page of zeros";
  pages.forget();
  EXPECT_EQ(pages.bytes_in({base, edge + 100 * page}, Kind::kAnonymous), 3 * page);
  EXPECT_EQ(pages.bytes_in({edge - page - 10, edge + 20}, Kind::kAnonymous), page + 30);
  EXPECT_EQ(pages.bytes_in({edge - 2 * page - 10, edge - 2 * page + 5}, Kind::kAnonymous), 5);

  std::array<char, 16> bytes{};
  EXPECT_FALSE(memory.read_own(edge - 2 * page - 8, bytes));
  EXPECT_FALSE(memory.read_own(~Address{0} - 4, bytes));
  put(edge - 3 * page, 1);
  EXPECT_TRUE(memory.read_own(edge - 2 * page - 8, bytes)) << "it has become resident since";
}

TEST_F(OwnPages, AMergedMappingIsSplitAmongItsOwnersAndMappedChunksAreFoundInsideIt) {
  const std::uint64_t page = pages.page_size();
  std::memset(at(base), 1, 400 * page);
  put(base + 200 * page, 0);
  put(base + 200 * page + 8, 100 * page | ChunkHeader::kMapped);
  map({base, base + 500 * page});
  space.claim({base - page, base + 10 * page}, AreaUse::kStack);
  space.claim({base + 5 * page, base + 30 * page}, AreaUse::kCode);
  MappedChunkSearch search(memory, pages, space, space.all_of(AreaUse::kUnclaimed),
                           static_cast<double>(100 * page));
  while (!search.advance()) continue;

  PageCount count(pages, space);
  while (!count.advance()) continue;
  const auto pages_of = [&](AreaUse use) { return count.resident(use) / static_cast<double>(page); };
  EXPECT_EQ(pages_of(AreaUse::kStack), 10);
  EXPECT_EQ(pages_of(AreaUse::kCode), 20);
  EXPECT_EQ(pages_of(AreaUse::kMalloc), 100);
  EXPECT_EQ(pages_of(AreaUse::kUnclaimed), 270);
  EXPECT_EQ(count.coverage(), 1);
}

TEST_F(OwnPages, AHugeAreaIsSampledAndAHugeHeapIsNotLookedAt) {
  constexpr Address kTebibyte = Address{1} << 40;
  map({kTebibyte, 3 * kTebibyte});
  space.claim({kTebibyte, 2 * kTebibyte}, AreaUse::kHeap);
  PageCount count(pages, space);
  double windows = 0;
  while (!count.advance()) ++windows;
  EXPECT_NEAR(windows * static_cast<double>(pages.window_size()) / PageCount::kMostBytesOfAUse, 1, 0.05);
  EXPECT_NEAR(count.coverage(), 1.0 / 128, 0.001);
}

TEST_F(OwnPages, AnOlderGlibcsArenaIsRead) {
  lay_out_malloc(88);
  const auto free = count_free();
  ASSERT_TRUE(free) << free.problem().detail;
  EXPECT_EQ(free->all, (1 << 20) + 128);
  EXPECT_EQ(free->resident, static_cast<double>(pages.page_size() + 128));
}

TEST_F(OwnPages, AnotherLayoutOrLibcIsRefused) {
  map({4096, 8192}, "r-xp 00014000 fe:00 12 /lib/ld-musl-x86_64.so.1");
  EXPECT_EQ(count_free().problem().detail, "the JVM's memory: musl is loaded");
  lay_out_malloc(104);
  EXPECT_TRUE(count_free().failed_with(Reason::kUnknownAllocator));
}

TEST_F(OwnPages, DamagedArenasEndInAResultOrAProblemAndMakeNothingResident) {
  lay_out_malloc(96);
  std::mt19937_64 random(7);
  const std::array places{base + 512,  base + 608, base + 672,
                          base + 2672, base + 128, base + (1 << 20) + 4096};
  const auto any_place = [&] { return places.at(random() % places.size()) + random() % 6 * 8; };
  pages.forget();
  const std::uint64_t present = pages.bytes_in({base, base + kMallocHeap}, Kind::kPresent);
  int results = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Address place = any_place();
    const auto sound = value_at<std::uint64_t>({at(place), 8}, 0);
    put(place,
        std::array{any_place(), random(), base + random() % kMallocHeap, std::uint64_t{0}}.at(random() % 4));
    results += count_free() ? 1 : 0;
    put(place, sound);
  }
  EXPECT_GT(results, 50);
  pages.forget();
  EXPECT_EQ(pages.bytes_in({base, base + kMallocHeap}, Kind::kPresent), present);
}

TEST(SplitIntoParts, ThePartsAddUpWhateverIsAbsentOrOvershoots) {
  std::mt19937 random(3);
  const auto size = [&] { return static_cast<double>(random() % 1000); };
  for (int trial = 0; trial < 1000; ++trial) {
    ResidentCounts counts{.totals = {.anonymous = 5 * size(), .file = size(), .shared = size()},
                          .heap_size = size(),
                          .malloc_free = size(),
                          .direct_buffers = size()};
    std::ranges::generate(counts.resident, size);
    for (const ResidentPart part :
         {ResidentPart::kStacks, ResidentPart::kMallocUsed, ResidentPart::kDirectBuffers}) {
      if (random() % 3 == 0) counts.failures.at(static_cast<std::size_t>(part)) = Problem{};
    }
    const NativeMemory memory = split_into_parts(counts);
    ASSERT_EQ(memory.resident(), counts.totals.resident());
    ASSERT_EQ(memory[ResidentPart::kMallocFree].has_value(), memory[ResidentPart::kMallocUsed].has_value());
    for (const auto& part : memory.parts) ASSERT_GE(part.value_or(0), 0);
  }
}

}  // namespace
}  // namespace jvmpulse::hotspot
