#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sources/hotspot/hotspot_jvm.h"

namespace jvmpulse::hotspot::trace {

// A region, or a space of a generation. Its objects lie between its bottom and its top.
struct Space {
  // kLeaving is a region that Shenandoah is emptying.
  enum class Kind : std::uint8_t { kFree, kEden, kSurvivor, kOld, kHumongous, kHumongousRest, kLeaving };

  // Young collections leave its objects where they are.
  bool is_stable() const {
    return kind == Kind::kOld || kind == Kind::kHumongous || kind == Kind::kHumongousRest;
  }
  std::uint64_t used() const { return top - bottom; }

  Address bottom = 0;
  Address top = 0;
  Address end = 0;
  Kind kind = Kind::kFree;
};

// Where a collector keeps its objects. It knows G1, Parallel, Serial, Shenandoah and Epsilon.
class HeapSpaces {
 public:
  static constexpr std::size_t kMostRegions = 65'536;

  // Throws kHeapNotTraceable under any other collector.
  HeapSpaces(MemoryReader& memory, const HotSpotJvm& jvm);

  // Reads all spaces anew. Each keeps its index.
  void survey();
  // Between collections a top rises, and a free region comes into use. False if more than that has changed.
  bool update(std::size_t index);

  const std::vector<Space>& all() const { return spaces_; }
  // Null outside them all.
  const Space* find(Address address) const {
    if (address - start_ >= size_) return nullptr;
    if (region_shift_ != 0) {
      const std::size_t index = (address - start_) >> region_shift_;
      return index < spaces_.size() ? &spaces_[index] : nullptr;
    }
    for (const Space& space : spaces_) {
      if (address >= space.bottom && address < space.end) return &space;
    }
    return nullptr;
  }
  std::size_t index_of(const Space& space) const { return static_cast<std::size_t>(&space - spaces_.data()); }
  bool covers(Address address) const { return address - start_ < size_; }
  Address start() const { return start_; }
  bool has_regions() const { return collector_ != Collector::kContiguous; }
  // Shenandoah allocates in any region, and moves objects while the application runs.
  bool is_concurrent() const { return collector_ == Collector::kShenandoah; }

 private:
  enum class Collector { kG1, kShenandoah, kContiguous };
  struct Fields {
    std::uint64_t bottom = 0, top = 0, end = 0;
    std::optional<std::uint64_t> kind;
  };

  void open_g1();
  void open_shenandoah();
  std::vector<Address> contiguous_spaces() const;
  std::vector<Address> records() const;
  void find_g1_tag(const std::vector<Address>& regions);
  Extent extent_of(Address record) const;
  Space space_from(std::size_t index, std::string_view record) const;

  MemoryReader& memory_;
  const VmTables& tables_;
  const VmFlags& flags_;
  Address heap_, start_ = 0;
  std::uint64_t size_ = 0;
  Collector collector_ = Collector::kContiguous;
  Fields fields_;
  Address region_table_ = 0;
  std::size_t region_count_ = 0;
  unsigned region_shift_ = 0;
  std::array<Space::Kind, 64> kinds_{};  // by a region's tag
  std::vector<Space> spaces_;
};

}  // namespace jvmpulse::hotspot::trace
