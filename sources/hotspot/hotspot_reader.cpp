#include "sources/hotspot/hotspot_reader.h"

#include "sources/hotspot/vm_flags.h"

namespace jvmpulse::hotspot {
namespace {

constexpr HotSpotReader::Time kClassesKnownFor = std::chrono::minutes(1);
constexpr HotSpotReader::Time kRestAfterExcess = std::chrono::minutes(1);

// One that races is tried again with all the rest. One of an unknown layout stays absent.
template <typename Part, typename... Arguments>
Result<std::unique_ptr<Part>> make_vm_part(Arguments&... arguments) {
  try {
    return std::make_unique<Part>(arguments...);
  } catch (const Misread& misread) {
    if (misread.problem().reason != Reason::kUnknownVmLayout) throw;
    return misread.problem();
  }
}

}  // namespace

Result<std::unique_ptr<HotSpotReader>> HotSpotReader::open(const Memory& memory, Address library,
                                                           KernelThreads& kernel, std::size_t allowance) {
  return attempt([&] { return std::make_unique<HotSpotReader>(memory, library, kernel, allowance); });
}

HotSpotReader::HotSpotReader(const Memory& memory, Address library, KernelThreads& kernel,
                             std::size_t allowance)
    : memory_(memory, allowance) {
  const auto tables = VmTables::read(memory_, library);
  // By the time of its second thread, the JVM has chosen its flags and laid out its heap.
  expect(memory_.get<int>(tables.field({"Threads::_number_of_threads"})) > 1,
         "it has yet to start its threads", Reason::kJvmStarting);
  flags_ = read_flags(memory_, tables);
  code_heaps_ = make_vm_part<CodeHeaps>(memory_, tables);
  heap_ = make_vm_part<JavaHeap>(memory_, tables, flags_);
  threads_ = heap_ ? make_vm_part<ThreadWatch>(memory_, tables, **heap_, kernel) : heap_.problem();
  statics_ = heap_ ? make_vm_part<JdkStatics>(memory_, tables, **heap_) : heap_.problem();
}

HotSpotReading HotSpotReader::read(Time now) {
  if (heap_ && now - classes_known_since_ >= kClassesKnownFor) {
    (*heap_)->classes().forget();
    classes_known_since_ = now;
  }
  if (now < rests_until_) {
    const Problem resting{Reason::kTooLarge, "the JVM's memory: a sample took over half a million reads"};
    return {.at = now, .flags = flags_, .threads = resting, .buffers = resting, .code_cache = resting};
  }
  HotSpotReading reading{.at = now, .flags = flags_};
  memory_.renew_allowance();
  reading.threads = threads_ ? attempt([&] { return (*threads_)->read(now); }) : threads_.problem();
  reading.buffers = statics_ ? (*statics_)->read_buffers(now) : statics_.problem();
  reading.processors = statics_ ? (*statics_)->processors() : std::nullopt;
  reading.code_cache = code_heaps_ ? (*code_heaps_)->read(now) : code_heaps_.problem();
  if (memory_.has_spent_half()) rests_until_ = now + kRestAfterExcess;
  return reading;
}

}  // namespace jvmpulse::hotspot
