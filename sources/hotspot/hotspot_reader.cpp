#include "sources/hotspot/hotspot_reader.h"

namespace jvmpulse::hotspot {
namespace {

template <typename T>
Result<T> flatten(Result<Result<T>> nested) {
  return nested ? std::move(*nested) : nested.problem();
}

}  // namespace

Result<std::unique_ptr<HotSpotReader>> HotSpotReader::open(const std::shared_ptr<const HotSpotJvm>& jvm,
                                                           KernelThreads& kernel, std::size_t allowance) {
  return attempt([&] { return std::make_unique<HotSpotReader>(jvm, kernel, allowance); });
}

HotSpotReader::HotSpotReader(std::shared_ptr<const HotSpotJvm> jvm, KernelThreads& kernel,
                             std::size_t allowance)
    : jvm_(std::move(jvm)),
      threads_(*jvm_, allowance, kernel),
      statics_(*jvm_, allowance),
      code_heaps_(*jvm_, allowance) {}

HotSpotReading HotSpotReader::read(Time now) {
  jvm_->classes().expire(now);
  HotSpotReading reading{.at = now, .flags = jvm_->flags()};
  reading.threads = threads_.read(now, [&](ThreadWatch& threads) { return threads.read(now); });
  reading.buffers = flatten(statics_.read(now, [&](JdkStatics& statics) {
    auto buffers = statics.read_buffers(now);
    reading.processors = statics.processors();
    return buffers;
  }));
  reading.code_cache = flatten(code_heaps_.read(now, [&](CodeHeaps& heaps) { return heaps.read(now); }));
  return reading;
}

}  // namespace jvmpulse::hotspot
