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
      virtual_waits_(*jvm_, allowance),
      statics_(*jvm_, allowance),
      netty_(*jvm_, allowance),
      code_heaps_(*jvm_, allowance) {}

Result<JavaThreads> HotSpotReader::read_threads(Time now) {
  return threads_.read(now, [&](ThreadWatch& watch) {
    JavaThreads threads = watch.read(now);
    auto virtual_threads =
        virtual_waits_.read(now, [&](VirtualWaits& waits) { return waits.read(now, watch.long_waits()); });
    if (!threads.unchecked)
      threads.unchecked = virtual_threads ? std::move(*virtual_threads) : virtual_threads.problem();
    return threads;
  });
}

HotSpotReading HotSpotReader::read(Time now) {
  jvm_->classes().expire(now);
  HotSpotReading reading{.at = now, .flags = jvm_->flags()};
  reading.threads = read_threads(now);
  reading.buffers = flatten(statics_.read(now, [&](JdkStatics& statics) {
    auto buffers = statics.read_buffers(now);
    reading.processors = statics.processors();
    return buffers;
  }));
  reading.netty = flatten(netty_.read(now, [&](NettyMemory& netty) { return netty.read(now); }));
  reading.code_cache = flatten(code_heaps_.read(now, [&](CodeHeaps& heaps) { return heaps.read(now); }));
  reading.compiler = code_heaps_.read(now, [&](CodeHeaps& heaps) { return heaps.read_compiler(); });
  return reading;
}

}  // namespace jvmpulse::hotspot
