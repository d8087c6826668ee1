#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sources/hotspot/code/known_code.h"
#include "sources/hotspot/vm_tables.h"

namespace jvmpulse::hotspot {

// Finds the CodeBlob that holds a pc, and reads it.
class BlobReader {
 public:
  // The first bytes of a blob, which say what lies there now.
  struct Header {
    Blob::Identity identity;
    std::string bytes;
  };

  BlobReader(MemoryReader& memory, const VmTables& tables);

  bool contains(Address pc) const { return heap_of(pc) != nullptr; }
  // Of the highest part of the code cache.
  Address end() const;
  // Throws if no code lies at `pc`.
  Header header_at(Address pc) const;
  Blob read(const Header& header) const;

 private:
  struct Heap {
    Address low, end, segment_map;
    unsigned segment_shift;
  };
  // A field that holds an address, or one that holds an offset from some base.
  struct Place {
    Address in(const Header& header, Address base) const;

    std::uint64_t field = 0;
    bool is_address = false;
  };

  static std::optional<Place> find_place(const VmTables& tables, VmTables::Names names);
  static Place place_of(const VmTables& tables, VmTables::Names names);
  const Heap* heap_of(Address pc) const;
  Address block_at(const Heap& heap, Address pc) const;
  void read_compiled(const Header& header, Blob& blob) const;
  std::vector<Blob::PcDesc> read_pc_descs(Address first, Address end) const;

  MemoryReader& memory_;
  std::vector<Heap> heaps_;
  std::uint64_t block_size_, block_used_, blob_size_, nmethod_size_;
  std::uint64_t name_, size_, frame_size_, frame_complete_, method_, compile_id_, state_, original_pc_;
  bool frame_complete_is_short_;
  Place code_, deopt_handler_, pc_descs_, pc_descs_end_, scopes_, scopes_end_, metadata_, constants_;
  std::optional<Place> deopt_handler_of_handles_;
  std::optional<std::uint64_t> immutable_data_, mutable_data_;  // in JDK 25 these lie outside the blob
  std::optional<std::uint64_t> kind_, upcall_kind_, upcall_anchor_;
  std::uint64_t pc_desc_size_, pc_offset_, scope_offset_;
};

}  // namespace jvmpulse::hotspot
