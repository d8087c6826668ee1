#include "sources/hotspot/code/blob_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "sources/hotspot/code/code_heaps.h"

namespace jvmpulse::hotspot {
namespace {

constexpr int kMostSegmentHops = 4096;
constexpr std::int32_t kMostFrameWords = 1 << 17;
constexpr std::int8_t kNotYetInstalled = -1;

Address plus_signed(Address base, std::int64_t offset) { return base + static_cast<Address>(offset); }

}  // namespace

Address BlobReader::Place::in(const Header& header, Address base) const {
  return is_address ? value_at<Address>(header.bytes, field)
                    : plus_signed(base, value_at<std::int32_t>(header.bytes, field));
}

std::optional<BlobReader::Place> BlobReader::find_place(const VmTables& tables, VmTables::Names names) {
  for (const std::string_view name : names) {
    if (const auto field = tables.find({name})) return Place{*field, tables.is_declared_as(name, "address")};
  }
  return std::nullopt;
}

BlobReader::Place BlobReader::place_of(const VmTables& tables, VmTables::Names names) {
  if (const auto place = find_place(tables, names)) return *place;
  throw Misread(fmt::format("its tables lack {}", *names.begin()), Reason::kUnknownVmLayout);
}

BlobReader::BlobReader(MemoryReader& memory, const VmTables& tables)
    : memory_(memory),
      block_size_(tables.size_of({"HeapBlock"})),
      block_used_(tables.field({"HeapBlock::Header::_used"})),
      blob_size_(tables.size_of({"CodeBlob"})),
      nmethod_size_(tables.size_of({"nmethod"})),
      name_(tables.field({"CodeBlob::_name"})),
      size_(tables.field({"CodeBlob::_size"})),
      frame_size_(tables.field({"CodeBlob::_frame_size"})),
      frame_complete_(tables.field({"CodeBlob::_frame_complete_offset"})),
      method_(tables.field({"nmethod::_method", "CompiledMethod::_method"})),
      compile_id_(tables.field({"nmethod::_compile_id"})),
      state_(tables.field({"nmethod::_state"})),
      original_pc_(tables.field({"nmethod::_orig_pc_offset"})),
      frame_complete_is_short_(tables.is_declared_as("CodeBlob::_frame_complete_offset", "int16_t")),
      code_(place_of(tables, {"CodeBlob::_code_begin", "CodeBlob::_code_offset"})),
      deopt_handler_(
          place_of(tables, {"nmethod::_deopt_handler_entry_offset", "nmethod::_deopt_handler_offset",
                            "CompiledMethod::_deopt_handler_begin", "nmethod::_deoptimize_offset"})),
      pc_descs_(place_of(tables, {"nmethod::_scopes_pcs_offset"})),
      pc_descs_end_(place_of(tables, {"nmethod::_dependencies_offset", "nmethod::_scopes_data_offset"})),
      scopes_(place_of(tables, {"CompiledMethod::_scopes_data_begin", "nmethod::_scopes_data_offset"})),
      scopes_end_(place_of(tables, {"nmethod::_immutable_data_size", "nmethod::_scopes_pcs_offset"})),
      metadata_(place_of(tables, {"nmethod::_metadata_offset", "CodeBlob::_relocation_size"})),
      constants_(place_of(tables, {"nmethod::_oops_offset", "CodeBlob::_data_offset"})),
      deopt_handler_of_handles_(
          find_place(tables, {"nmethod::_deopt_mh_handler_offset", "CompiledMethod::_deopt_mh_handler_begin",
                              "nmethod::_deoptimize_mh_offset"})),
      immutable_data_(tables.find({"nmethod::_immutable_data"})),
      mutable_data_(tables.find({"CodeBlob::_mutable_data"})),
      kind_(tables.find({"CodeBlob::_kind"})),
      upcall_kind_(tables.find_constant({"CodeBlobKind::Upcall"})),
      upcall_anchor_(tables.find({"UpcallStub::_frame_data_offset"})),
      pc_desc_size_(tables.size_of({"PcDesc"})),
      pc_offset_(tables.field({"PcDesc::_pc_offset"})),
      scope_offset_(tables.field({"PcDesc::_scope_decode_offset"})) {
  expect(immutable_data_.has_value() == mutable_data_.has_value(),
         "only some of its compiled code's data lies outside the code cache", Reason::kUnknownVmLayout);
  expect(pc_desc_size_ >= sizeof(Blob::PcDesc) && blob_size_ <= nmethod_size_ &&
             std::max(block_size_, nmethod_size_) <= MemoryReader::kPageSize,
         "the code cache's structures have unsound sizes", Reason::kUnknownVmLayout);
  const auto low = tables.field({"VirtualSpace::_low"});
  for (const Address heap : list_code_heaps(memory, tables)) {
    const Address space = heap + tables.field({"CodeHeap::_memory"});
    heaps_.push_back({memory.pointer(space + low),
                      memory.pointer(space + tables.field({"VirtualSpace::_high_boundary"})),
                      memory.pointer(heap + tables.field({"CodeHeap::_segmap"}) + low),
                      memory.get<unsigned>(heap + tables.field({"CodeHeap::_log2_segment_size"})) % 16});
  }
}

Address BlobReader::end() const {
  Address end = 0;
  for (const Heap& heap : heaps_) end = std::max(end, heap.end);
  return end;
}

const BlobReader::Heap* BlobReader::heap_of(Address pc) const {
  const auto found =
      std::ranges::find_if(heaps_, [&](const Heap& heap) { return heap.low <= pc && pc < heap.end; });
  return found == heaps_.end() ? nullptr : &*found;
}

// The map has a byte for each segment: 0 starts a block, and any other says how far to step back.
Address BlobReader::block_at(const Heap& heap, Address pc) const {
  std::uint64_t segment = (pc - heap.low) >> heap.segment_shift;
  for (int hops = 0; hops < kMostSegmentHops; ++hops) {
    const auto back = memory_.get<std::uint8_t>(heap.segment_map + segment);
    if (back == 0) return heap.low + (segment << heap.segment_shift);
    expect(back != kUnusedCodeSegment && back <= segment, "a return address leads to freed code");
    segment -= back;
  }
  throw Misread("a block of code has no start");
}

BlobReader::Header BlobReader::header_at(Address pc) const {
  const Heap* const heap = heap_of(pc);
  expect(heap != nullptr, "a return address lies outside the code cache");
  const Address block = block_at(*heap, pc);
  // The heap's memory may end with this page.
  const std::size_t on_its_page = MemoryReader::kPageSize - block % MemoryReader::kPageSize;
  const std::string bytes =
      memory_.bytes(block, std::clamp(on_its_page, block_size_ + blob_size_, block_size_ + nmethod_size_));
  expect(value_at<std::uint8_t>(bytes, block_used_) != 0, "a return address leads to freed code");

  Header header{.bytes = bytes.substr(block_size_)};
  Blob::Identity& identity = header.identity;
  identity = {block + block_size_, value_at<Address>(header.bytes, name_),
              value_at<std::uint32_t>(header.bytes, size_)};
  expect(pc - identity.address < identity.size, "a return address lies between two blobs");
  if (identity.size >= nmethod_size_) {
    if (header.bytes.size() < nmethod_size_) header.bytes = memory_.bytes(identity.address, nmethod_size_);
    identity.compile_id = value_at<std::uint32_t>(header.bytes, compile_id_);
  }
  return header;
}

Blob BlobReader::read(const Header& header) const {
  const std::string_view bytes = header.bytes;
  const auto words = value_at<std::int32_t>(bytes, frame_size_);
  expect(words <= kMostFrameWords, "a frame is larger than 1 MiB");
  Blob blob{.identity = header.identity,
            .code = code_.in(header, header.identity.address),
            .frame_size = static_cast<std::uint64_t>(std::max(words, 0)) * sizeof(Address)};
  blob.frame_complete =
      plus_signed(blob.code, frame_complete_is_short_ ? value_at<std::int16_t>(bytes, frame_complete_)
                                                      : value_at<std::int32_t>(bytes, frame_complete_));
  const std::string name = memory_.text(header.identity.name);
  if (name == "nmethod") {
    blob.kind = Blob::Kind::kCompiled;
    read_compiled(header, blob);
  } else if (name == "native nmethod") {
    // One with no frame of its own links method handles.
    if (words > 1) blob.kind = Blob::Kind::kNativeWrapper;
    if (words <= 1) blob.frame_size = 0;
  } else if (name == "Interpreter") {
    blob.kind = Blob::Kind::kInterpreter;
  } else if (kind_ && upcall_anchor_ && value_at<std::uint8_t>(bytes, *kind_) == upcall_kind_) {
    blob.kind = Blob::Kind::kUpcall;
    blob.anchor_offset = memory_.get<std::uint32_t>(header.identity.address + *upcall_anchor_);
  }
  if (blob.has_method()) blob.method = value_at<Address>(bytes, method_);
  return blob;
}

void BlobReader::read_compiled(const Header& header, Blob& blob) const {
  expect(value_at<std::int8_t>(header.bytes, state_) != kNotYetInstalled && blob.frame_size > 0,
         "a compiled method is not complete");
  const Address start = header.identity.address;
  const Address data = immutable_data_ ? value_at<Address>(header.bytes, *immutable_data_) : start;
  blob.deopt_handler = deopt_handler_.in(header, start);
  blob.deopt_handler_of_handles = deopt_handler_of_handles_.value_or(deopt_handler_).in(header, start);
  blob.original_pc_offset = value_at<std::uint32_t>(header.bytes, original_pc_);
  blob.scopes.address = scopes_.in(header, data);
  blob.scopes.size = scopes_end_.in(header, data) - blob.scopes.address;
  blob.metadata =
      metadata_.in(header, mutable_data_ ? value_at<Address>(header.bytes, *mutable_data_) : start);
  blob.constants = constants_.in(header, start);
  blob.pc_descs = read_pc_descs(pc_descs_.in(header, data), pc_descs_end_.in(header, data));
}

std::vector<Blob::PcDesc> BlobReader::read_pc_descs(Address first, Address end) const {
  expect(first < end && (end - first) % pc_desc_size_ == 0, "a compiled method has no table of pcs");
  const std::string table = memory_.bytes(first, end - first);
  std::vector<Blob::PcDesc> descs;
  descs.reserve(table.size() / pc_desc_size_);
  for (std::size_t at = 0; at < table.size(); at += pc_desc_size_) {
    descs.push_back(
        {value_at<std::int32_t>(table, at + pc_offset_), value_at<std::uint32_t>(table, at + scope_offset_)});
  }
  expect(descs.front().pc_offset < 0 && std::ranges::is_sorted(descs, {}, &Blob::PcDesc::pc_offset),
         "a compiled method has no table of pcs");
  return descs;
}

}  // namespace jvmpulse::hotspot
