#include "sources/hotspot/code/code_map.h"

#include <algorithm>
#include <iterator>

#include "sources/hotspot/memory/number_stream.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kNumbersInAScope = 6;
constexpr std::size_t kNumbersInALock = 4;

// How a scope describes a value.
constexpr std::uint32_t kValueInLocation = 0;
constexpr std::uint32_t kValueIsConstant = 2;
constexpr std::uint32_t kValueNeverAllocated = 6;

// The bits of a location.
constexpr std::uint32_t kLocationTypeMask = 15;
constexpr std::uint32_t kLocationInRegister = 16;
constexpr std::uint32_t kLocationShift = 5;
constexpr std::uint64_t kBytesInALocationSlot = 4;

std::int64_t offset_in_code(const Blob& blob, Address pc) {
  return static_cast<std::int64_t>(pc - blob.code);
}

}  // namespace

CodeMap::CodeMap(MemoryReader& memory, const HotSpotJvm& jvm)
    : memory_(memory),
      known_(jvm.code()),
      blob_reader_(memory, jvm.tables()),
      method_reader_(memory, jvm.tables()),
      cpu_(cpu_of(memory, jvm.library(), blob_reader_.end())),
      bias_(NumberStream::bias_of(jvm.tables())),
      narrow_location_(jvm.tables().constant({"Location::narrowoop"})) {}

void CodeMap::begin_batch() {
  blobs_.clear();
  methods_.clear();
  scopes_.clear();
}

const Blob& CodeMap::blob_at(Address pc) {
  if (const auto next = blobs_.upper_bound(pc); next != blobs_.begin()) {
    const Blob& before = *std::prev(next)->second;
    if (pc - before.identity.address < before.identity.size) return before;
  }
  const BlobReader::Header header = blob_reader_.header_at(pc);
  auto blob = known_.find_blob(header.identity);
  if (!blob) {
    blob = std::make_shared<const Blob>(blob_reader_.read(header));
    known_.add(blob);
  }
  const auto [entry, is_new] = blobs_.emplace(header.identity.address, std::move(blob));
  expect(is_new, "code was replaced as it was read");
  return *entry->second;
}

const Method& CodeMap::method_at(Address address) {
  if (const auto checked = methods_.find(address); checked != methods_.end()) return *checked->second;
  auto method = known_.find_method(address);
  if (!method || !method_reader_.still_holds(*method)) {
    method = std::make_shared<const Method>(method_reader_.read(address));
    known_.add(address, method);
  }
  return *(methods_[address] = std::move(method));
}

const Scopes& CodeMap::scopes_at(const Blob& blob, Address pc) {
  if (blob.kind != Blob::Kind::kCompiled) return bare_method(blob);
  const std::int64_t offset = offset_in_code(blob, pc);
  const auto desc = std::ranges::partition_point(
      blob.pc_descs, [&](const Blob::PcDesc& each) { return each.pc_offset < offset; });
  expect(desc != blob.pc_descs.end() && desc->pc_offset == offset && desc->scope != 0,
         "a return address follows no call");
  return scopes_from(blob, desc->scope);
}

const Scopes& CodeMap::scopes_beyond(const Blob& blob, Address pc) {
  const std::int64_t offset = offset_in_code(blob, pc);
  const auto desc = std::ranges::partition_point(
      blob.pc_descs, [&](const Blob::PcDesc& each) { return each.pc_offset <= offset; });
  return scopes_from(blob, desc == blob.pc_descs.end() ? 0 : desc->scope);
}

// The classes of compiled code outlive it, so its scopes hold for as long as the blob does.
const Scopes& CodeMap::scopes_from(const Blob& blob, std::uint32_t offset) {
  const std::pair key(blob.identity.address, offset);
  if (const auto checked = scopes_.find(key); checked != scopes_.end()) return *checked->second;
  auto scopes = known_.find_scopes(blob, offset);
  if (!scopes) {
    scopes = std::make_shared<const Scopes>(read_scopes(blob, offset));
    known_.add(blob, offset, scopes);
  }
  return *(scopes_[key] = std::move(scopes));
}

std::string CodeMap::scope_bytes(const Blob& blob, std::uint32_t offset, std::size_t most) {
  expect(offset < blob.scopes.size, "a scope lies outside its method");
  return memory_.bytes(blob.scopes.address + offset, std::min(most, blob.scopes.size - offset));
}

Scopes CodeMap::read_scopes(const Blob& blob, std::uint32_t offset) {
  if (offset == 0) {
    const Method& method = method_at(blob.method);
    return {{method.name, method.line_at(0), {}}};
  }
  Scopes scopes;
  while (offset != 0) {
    expect(scopes.size() < kDeepestInlining, "methods are inlined over 128 deep");
    const std::string bytes = scope_bytes(blob, offset, kNumbersInAScope * NumberStream::kLongestNumber);
    NumberStream stream(bytes, bias_);
    offset = stream.take();
    const std::uint32_t index = stream.take();
    // It is stored plus 1. That of a synchronized method's entry is -1.
    const std::uint32_t bci = std::max(stream.take(), 1U) - 1;
    stream.take();  // its locals
    stream.take();  // its expressions
    const std::uint32_t locks = stream.take();
    expect(index > 0, "a scope has no method");
    const Method& method = method_at(memory_.pointer(blob.metadata + (index - 1) * sizeof(Address)));
    expect(bci == 0 || bci < method.bytecode_size, "a scope lies outside its bytecode");
    scopes.push_back({method.name, method.line_at(bci), read_locks(blob, locks)});
  }
  return scopes;
}

std::vector<LockPlace> CodeMap::read_locks(const Blob& blob, std::uint32_t offset) {
  std::vector<LockPlace> locks;
  if (offset == 0) return locks;
  const std::string bytes =
      scope_bytes(blob, offset, kMostLocksInAScope * kNumbersInALock * NumberStream::kLongestNumber);
  NumberStream stream(bytes, bias_);
  for (std::uint32_t left = std::min(stream.take(), kMostLocksInAScope); left > 0; --left) {
    stream.take();  // where the displaced header lies
    const std::uint32_t tag = stream.take();
    // The length of any other kind of value is not known.
    if (tag != kValueInLocation && tag != kValueIsConstant && tag != kValueNeverAllocated) break;
    const std::uint32_t value = stream.take();
    const bool is_eliminated = stream.take_byte() != 0;
    if (is_eliminated || tag == kValueNeverAllocated) continue;

    const bool is_narrow = (value & kLocationTypeMask) == narrow_location_;
    const std::uint32_t number = value >> kLocationShift;
    if (tag == kValueIsConstant) {
      locks.push_back({LockPlace::Kind::kConstant, false, blob.constants + (value - 1) * sizeof(Address)});
    } else if ((value & kLocationInRegister) == 0) {
      locks.push_back({LockPlace::Kind::kStackSlot, is_narrow, number * kBytesInALocationSlot});
    } else if (number == cpu_.fp_register) {  // no other register outlives a call
      locks.push_back({LockPlace::Kind::kFramePointer, is_narrow, 0});
    }
  }
  std::ranges::reverse(locks);
  return locks;
}

}  // namespace jvmpulse::hotspot
