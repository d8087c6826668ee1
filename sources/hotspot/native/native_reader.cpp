#include "sources/hotspot/native/native_reader.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/text.h"
#include "sources/hotspot/code/code_heaps.h"
#include "sources/hotspot/heap/jdk_statics.h"
#include "sources/hotspot/hotspot_jvm.h"
#include "sources/hotspot/native/free_chunks.h"
#include "sources/hotspot/native/jvm_areas.h"
#include "sources/hotspot/native/mapped_chunks.h"
#include "sources/hotspot/native/page_count.h"
#include "sources/hotspot/native/resident_counts.h"
#include "sources/linux/proc/process_files.h"
#include "sources/linux/resources/resource_parsers.h"

namespace jvmpulse {

struct NativeMemoryReader::Tools {
  explicit Tools(std::shared_ptr<const hotspot::HotSpotJvm> its_jvm) : jvm(std::move(its_jvm)) {}

  std::shared_ptr<const hotspot::HotSpotJvm> jvm;
  hotspot::ResidentPages pages;
  hotspot::ResidentOnlyMemory memory{jvm->memory(), pages};
  hotspot::MemoryReader reader{memory};
  // The JDK's classes are found by their names, which may lie in pages of its archive that it has not yet
  // touched. Those are a file's, and each tick's reader of the same figures reads them too.
  const hotspot::AddressSpace* space = nullptr;  // of the reading under way
  hotspot::ResidentOnlyMemory memory_and_files{jvm->memory(), pages, [this](hotspot::Address address) {
                                                 return space != nullptr &&
                                                        space->find(address, hotspot::AreaUse::kFileCopy);
                                               }};
  hotspot::MemoryReader statics_reader{memory_and_files};
  std::optional<hotspot::JdkStatics> statics;  // it searches each class only once
};

// One reading, as a series of phases. Each call of a phase does a little work, and is true after the last.
class NativeMemoryReader::Reading {
  using AreaUse = hotspot::AreaUse;

 public:
  Reading(const Process& process, Tools& tools, File maps, File pagemap)
      : process_(process),
        tools_(tools),
        tables_(tools.jvm->tables()),
        maps_(std::move(maps)),
        heap_(open_pages(std::move(pagemap))),
        space_(heap_) {
    tools_.space = &space_;
  }
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;
  ~Reading() {
    tools_.space = nullptr;
    tools_.pages.close();
  }

  // Throws Misread if there can be no result.
  std::optional<NativeMemory> advance() {
    // A phase that fails costs only the part that it is for.
    struct Phase {
      bool (Reading::*advance)();
      std::optional<ResidentPart> part;
    };
    static constexpr auto kPhases = std::to_array<Phase>({
        {&Reading::read_mappings, std::nullopt},
        {&Reading::find_code, ResidentPart::kCode},
        {&Reading::find_stacks, ResidentPart::kStacks},
        {&Reading::find_arenas, ResidentPart::kMallocUsed},
        {&Reading::count_free_chunks, ResidentPart::kMallocUsed},
        {&Reading::find_classes, ResidentPart::kMetaspace},
        {&Reading::find_mapped_chunks, ResidentPart::kMallocUsed},
        {&Reading::claim_metaspace, ResidentPart::kMetaspace},
        {&Reading::read_direct_buffers, ResidentPart::kDirectBuffers},
        {&Reading::count_pages, std::nullopt},
    });
    if (phase_ == kPhases.size()) return add_up();
    const Phase& phase = kPhases.at(phase_);
    tools_.reader.renew_allowance();
    try {
      if ((phase.part && failure_of(*phase.part)) || (this->*phase.advance)()) ++phase_;
    } catch (const hotspot::Misread& misread) {
      if (!phase.part) throw;
      failure_of(*phase.part) = misread.problem();
    }
    return std::nullopt;
  }

 private:
  std::optional<Problem>& failure_of(ResidentPart part) {
    return failures_.at(static_cast<std::size_t>(part));
  }

  hotspot::AddressRange open_pages(File pagemap) {
    tools_.pages.open(std::move(pagemap), tables_.field({"Universe::_collectedHeap"}));
    if (tools_.jvm->flags().is_on("UseZGC")) return {};
    return hotspot::reserved_heap(tools_.reader, tables_);
  }

  bool read_mappings() {
    constexpr std::uint64_t kMostBytes = std::uint64_t{256} << 20;
    std::array<char, 4096> buffer;
    const auto piece = maps_.read_at(maps_offset_, buffer);
    if (!piece) throw hotspot::Misread(piece.problem().detail, piece.problem().reason);
    maps_offset_ += piece->size();
    hotspot::expect(maps_offset_ <= kMostBytes, "its list of mappings is over 256 MiB", Reason::kTooLarge);
    unparsed_ += *piece;
    std::string_view rest = unparsed_;
    while (contains(rest, "\n")) space_.add_mapping(next_line(rest));
    unparsed_.erase(0, unparsed_.size() - rest.size());
    if (piece->empty()) space_.claim(heap_, AreaUse::kHeap);
    return piece->empty();
  }

  bool find_code() {
    hotspot::claim_code_cache(tools_.reader, tables_, space_);
    return true;
  }

  bool find_stacks() {
    hotspot::claim_java_stacks(tools_.reader, tables_, space_);
    return true;
  }

  bool find_arenas() {
    if (!arenas_) arenas_.emplace(tools_.reader, space_);
    if (!arenas_->advance()) return false;
    arenas_->expect_to_hold(hotspot::list_code_heaps(tools_.reader, tables_).front());
    return true;
  }

  bool count_free_chunks() {
    if (!free_chunks_) free_chunks_.emplace(tools_.memory, tools_.pages, *arenas_);
    return free_chunks_->advance();
  }

  bool find_classes() {
    if (!metaspace_) metaspace_.emplace(tools_.reader, tables_, space_);
    return metaspace_->advance();
  }

  bool find_mapped_chunks() {
    if (!mapped_chunks_) {
      auto areas = space_.all_of(AreaUse::kUnclaimed);
      // The largest are the collector's tables.
      std::ranges::sort(areas, {}, [&](const hotspot::AddressRange& area) {
        return std::pair(metaspace_ && metaspace_->has_metadata(area), area.size());
      });
      mapped_chunks_.emplace(tools_.memory, tools_.pages, space_, std::move(areas), arenas_->mapped_bytes());
    }
    return mapped_chunks_->advance();
  }

  bool claim_metaspace() {
    metaspace_->claim();
    return true;
  }

  bool read_direct_buffers() {
    constexpr int kMostSearchSteps = 20;
    tools_.statics_reader.renew_allowance();
    if (!tools_.statics) tools_.statics.emplace(tools_.statics_reader, *tools_.jvm);
    const auto buffers = tools_.statics->read_buffers(process_.host->now());
    if (buffers.failed_with(Reason::kFirstSample) && ++search_steps_ < kMostSearchSteps) return false;
    if (buffers) {
      direct_bytes_ = buffers->direct.used;
    } else {
      failure_of(ResidentPart::kDirectBuffers) = buffers.problem();
    }
    return true;
  }

  bool count_pages() {
    if (!pages_) {
      // They are to be of one moment with the kernel's totals.
      tools_.pages.forget();
      pages_.emplace(tools_.pages, space_);
    }
    return pages_->advance();
  }

  NativeMemory add_up() {
    const auto status = process_.directory.read_kernel_file("status");
    if (!status) throw hotspot::Misread(status.problem().detail, status.problem().reason);
    const auto totals = parse_process_memory(*status);
    hotspot::expect(totals.has_value(), "the kernel does not count its anonymous pages, as before Linux 4.5");

    hotspot::ResidentCounts counts{.totals = *totals,
                                   .swapped_outside_heap = pages_->swapped(),
                                   .heap_size = space_.size_of(AreaUse::kHeap),
                                   .direct_buffers = direct_bytes_,
                                   .failures = failures_};
    for (std::size_t use = 0; use < counts.resident.size(); ++use)
      counts.resident[use] = pages_->resident(static_cast<AreaUse>(use));
    Result<MallocTotals> malloc_totals = failure_of(ResidentPart::kMallocUsed).value_or(Problem{});
    if (!failure_of(ResidentPart::kMallocUsed)) {
      const hotspot::FreeBytes free = free_chunks_->total();
      const double free_bytes = std::min(free.all, arenas_->arena_bytes());
      counts.malloc_free = free.resident;
      malloc_totals = MallocTotals{.used = arenas_->arena_bytes() - free_bytes,
                                   .free = free_bytes,
                                   .mapped = arenas_->mapped_bytes(),
                                   .is_sampled = free_chunks_->is_sampled()};
    }
    NativeMemory memory = split_into_parts(counts);
    memory.at = process_.host->now();
    memory.malloc = std::move(malloc_totals);
    memory.coverage = pages_->coverage();
    memory.is_heap_shared = space_.views_of_shared_heap() > 0;
    if (const int views = space_.views_of_shared_heap(); views > 1)
      memory.heap_mapped_once =
          std::min(space_.size_of(AreaUse::kSharedHeap) / views, memory[ResidentPart::kHeap].value_or(0));
    return memory;
  }

  const Process& process_;
  Tools& tools_;
  const hotspot::VmTables& tables_;
  File maps_;
  std::uint64_t maps_offset_ = 0;
  std::string unparsed_;
  hotspot::AddressRange heap_;
  hotspot::AddressSpace space_;

  std::size_t phase_ = 0;
  std::array<std::optional<Problem>, kResidentPartCount> failures_;
  std::optional<hotspot::MallocArenas> arenas_;
  std::optional<hotspot::FreeChunkCount> free_chunks_;
  std::optional<hotspot::MetaspaceSearch> metaspace_;
  std::optional<hotspot::MappedChunkSearch> mapped_chunks_;
  std::optional<hotspot::PageCount> pages_;
  int search_steps_ = 0;
  double direct_bytes_ = 0;
};

NativeMemoryReader::NativeMemoryReader(std::shared_ptr<const Process> process,
                                       std::shared_ptr<HotSpotHandle> handle)
    : process_(std::move(process)), handle_(std::move(handle)) {}

NativeMemoryReader::~NativeMemoryReader() = default;

Result<std::optional<NativeMemory>> NativeMemoryReader::advance(const StepBudget& budget) {
  if (cost_ > kMostCpu)
    return Problem{Reason::kTooLarge, "to split the resident memory takes over 5 s of CPU"};
  if (!reading_) {
    const auto jvm = handle_->open(*process_);
    if (!jvm) return jvm.problem();
    if (!tools_ || tools_->jvm != *jvm) tools_ = std::make_unique<Tools>(*jvm);
    auto maps = process_->directory.open_kernel_file("maps");
    auto pagemap = process_->directory.open_kernel_file("pagemap");
    if (!maps || !pagemap) return explain_refusal(*process_, (maps ? pagemap : maps).problem());
    auto begun = hotspot::attempt(
        [&] { return std::make_unique<Reading>(*process_, *tools_, std::move(*maps), std::move(*pagemap)); });
    if (!begun) return begun.problem();
    reading_ = std::move(*begun);
  }
  auto memory = hotspot::attempt([&] {
    std::optional<NativeMemory> done = reading_->advance();
    while (!done && !budget.is_spent()) done = reading_->advance();
    return done;
  });
  if (!tools_->memory.is_still_the_jvm()) return Problem{.reason = Reason::kProcessGone};
  return memory;
}

std::optional<Result<NativeMemory>> NativeMemoryReader::step(const StepBudget& budget) {
  const std::chrono::nanoseconds began = own_thread_cpu();
  auto memory = advance(budget);
  cost_ += own_thread_cpu() - began;
  if (memory && !*memory) return std::nullopt;
  reading_.reset();
  const std::chrono::nanoseconds cost = std::exchange(cost_, {});
  if (!memory) return memory.problem();
  (*memory)->cost = cost;
  return std::move(**memory);
}

}  // namespace jvmpulse
