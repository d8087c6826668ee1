#include "sources/hotspot/trace/root_reader.h"

#include <algorithm>
#include <string>

namespace jvmpulse::hotspot::trace {
namespace {

constexpr std::size_t kThreadsInAPiece = 64;
constexpr std::size_t kFramesInAPiece = 4096;
// A thread that runs Java does not say where its stack ends.
constexpr std::size_t kFramesOfARunningThread = 16 << 10;
constexpr std::size_t kLargestStackRead = 1 << 20;
constexpr std::size_t kMostJniBlocks = 200'000;

// From JDK 11 the JNI references are in an OopStorage, which no table describes. It begins with its name and
// its list of blocks. A block has its slots, a mask of those in use, and a pointer back.
constexpr std::size_t kStorageListAt = 8, kListCountAt = 8, kListBlocksAt = 24;
constexpr std::size_t kSlotsInABlock = 64;

}  // namespace

RootReader::RootReader(MemoryReader& memory, const VmTables& tables)
    : memory_(memory),
      tables_(tables),
      native_threads_(memory, tables),
      has_jni_storage_(tables.is_declared_as("JNIHandles::_global_handles", "OopStorage*")),
      pool_(tables.field({"InstanceKlass::_constants"})),
      pool_references_(
          tables.find({"ConstantPoolCache::_resolved_references", "ConstantPool::_resolved_references"})) {
  if (tables.find({"ConstantPoolCache::_resolved_references"}))
    pool_cache_ = tables.field({"ConstantPool::_cache"});
}

// Empty if the thread has ended.
std::optional<ThreadProbe> RootReader::probe(Address thread) {
  const Extent extent = native_threads_.extent_of(thread);
  return attempt([&] { return native_threads_.probe(thread, memory_.bytes(extent.address, extent.size)); })
      .optional();
}

std::optional<std::vector<Address>> RootReader::next_thread_slots() {
  if (!threads_) threads_ = native_threads_.list({}, true);
  if (next_thread_ == threads_->size()) return std::nullopt;
  std::vector<Address> slots;
  for (const std::size_t end = std::min(next_thread_ + kThreadsInAPiece, threads_->size());
       next_thread_ < end; ++next_thread_) {
    if (const auto thread = probe((*threads_)[next_thread_])) slots.push_back(thread->object_slot);
  }
  return slots;
}

std::optional<Extent> RootReader::next_frames() {
  if (frames_.size == 0) {
    if (!threads_ || next_stack_ == threads_->size()) return std::nullopt;
    const auto thread = probe((*threads_)[next_stack_++]);
    if (!thread || thread->stack_base % sizeof(Address) != 0) return Extent{};
    const std::uint64_t used = thread->has_in_stack(thread->last_frame)
                                   ? thread->stack_base - thread->last_frame
                                   : kFramesOfARunningThread;
    frames_.size =
        std::min({used, thread->stack_size, kLargestStackRead}) / sizeof(Address) * sizeof(Address);
    frames_.address = thread->stack_base - frames_.size;
  }
  // The outermost frames come first: theirs are the variables that last.
  const std::size_t size = std::min(frames_.size, kFramesInAPiece);
  frames_.size -= size;
  return Extent{frames_.address + frames_.size, size};
}

std::vector<Address> RootReader::jni_blocks() {
  const auto handles = tables_.find({"JNIHandles::_global_handles"});
  const Address first = handles ? memory_.pointer(*handles) : 0;
  std::vector<Address> blocks;
  if (first == 0) return blocks;
  if (!has_jni_storage_) {
    const auto next = tables_.field({"JNIHandleBlock::_next"});
    for (Address block = first; block != 0; block = memory_.pointer(block + next)) {
      expect(blocks.size() < kMostJniBlocks, "it has too many JNI references", Reason::kTooLarge);
      blocks.push_back(block);
    }
    return blocks;
  }
  if (attempt([&] { return memory_.text(memory_.pointer(first)); }).optional() != "JNI Global") return blocks;
  const Address list = memory_.pointer(first + kStorageListAt);
  const std::size_t count = memory_.pointer(list + kListCountAt);
  expect(count <= kMostJniBlocks, "the list of JNI references changed as it was read");
  blocks.resize(count);
  std::ranges::copy(memory_.bytes(list + kListBlocksAt, count * sizeof(Address)),
                    reinterpret_cast<char*>(blocks.data()));
  return blocks;
}

std::optional<std::vector<Address>> RootReader::next_jni_slots() {
  if (!jni_blocks_) jni_blocks_ = jni_blocks();
  if (jni_blocks_->empty()) return std::nullopt;
  const Address block = jni_blocks_->back();
  jni_blocks_->pop_back();
  std::vector<Address> slots;
  if (!has_jni_storage_) {
    const Address first = block + tables_.field({"JNIHandleBlock::_handles"});
    const std::size_t count = memory_.get<std::uint32_t>(block + tables_.field({"JNIHandleBlock::_top"}));
    for (std::size_t index = 0; index < std::min(count, kSlotsInABlock); ++index)
      slots.push_back(first + index * sizeof(Address));
    return slots;
  }
  const std::string tail = memory_.bytes(block + kSlotsInABlock * sizeof(Address), 2 * sizeof(Address));
  if (value_at<Address>(tail, sizeof(Address)) !=
      memory_.pointer(tables_.field({"JNIHandles::_global_handles"})))
    return slots;
  for (std::size_t index = 0; index < kSlotsInABlock; ++index) {
    if ((value_at<std::uint64_t>(tail, 0) >> index) % 2 == 1)
      slots.push_back(block + index * sizeof(Address));
  }
  return slots;
}

Address RootReader::constants_slot(Address klass) {
  const auto look = [&]() -> Address {
    Address owner = memory_.pointer(klass + pool_);
    if (pool_cache_) owner = memory_.pointer(owner + *pool_cache_);
    return owner == 0 ? 0 : memory_.pointer(owner + *pool_references_);
  };
  return pool_references_ ? attempt(look).optional().value_or(0) : 0;
}

}  // namespace jvmpulse::hotspot::trace
