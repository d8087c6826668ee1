#include "sources/hotspot/perf_region.h"

#include <algorithm>

#include "sources/hotspot/hotspot_jvm.h"

namespace jvmpulse {
namespace {

class CountersInMemory final : public CounterStore {
 public:
  CountersInMemory(std::shared_ptr<const hotspot::HotSpotJvm> jvm, std::string path)
      : jvm_(std::move(jvm)), path_(std::move(path)) {
    hotspot::MemoryReader memory(jvm_->memory());
    const hotspot::Address start = memory.pointer(jvm_->tables().field({"PerfMemory::_start"}));
    const hotspot::Address end = memory.pointer(jvm_->tables().field({"PerfMemory::_end"}));
    hotspot::expect(start != 0 && end > start, "it has no counters yet", Reason::kJvmStarting);
    region_ = {start, std::min<std::size_t>(end - start, hotspot::MemoryReader::kLargestRead)};
  }

  Result<std::string_view> read_at(std::uint64_t offset, std::span<char> buffer) const override {
    if (offset >= region_.size) return std::string_view();
    buffer = buffer.first(std::min<std::size_t>(buffer.size(), region_.size - offset));
    if (jvm_->memory().read_own(region_.address + offset, buffer)) {
      return std::string_view(buffer.data(), buffer.size());
    }
    if (!jvm_->memory().is_still_the_jvm()) return Problem{.reason = Reason::kProcessGone};
    return Problem{Reason::kReadError, path_ + ": the JVM's counters cannot be read"};
  }
  const std::string& path() const override { return path_; }

 private:
  std::shared_ptr<const hotspot::HotSpotJvm> jvm_;
  std::string path_;
  hotspot::Extent region_;
};

}  // namespace

OpenCounterStore perf_region_through(std::shared_ptr<HotSpotHandle> handle) {
  return [handle = std::move(handle)](const Process& process) -> Result<std::unique_ptr<CounterStore>> {
    const auto jvm = handle->open(process);
    if (!jvm) return jvm.problem();
    return hotspot::attempt([&]() -> std::unique_ptr<CounterStore> {
      return std::make_unique<CountersInMemory>(*jvm, process.directory.path_of("mem"));
    });
  };
}

}  // namespace jvmpulse
