#include "sources/linux/perf/sample_ring.h"

#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace jvmpulse {
namespace {

// 0 past the end.
std::uint64_t take_word(std::string_view& record) {
  std::uint64_t word = 0;
  if (record.size() < sizeof word) return word;
  std::memcpy(&word, record.data(), sizeof word);
  record.remove_prefix(sizeof word);
  return word;
}

// A thread that is ending has neither registers nor a stack.
ThreadSample parse_sample(std::string_view body) {
  if (take_word(body) != PERF_SAMPLE_REGS_ABI_64) return {};
  ThreadSample sample;
  for (const SampledRegister& each : sampled_registers()) sample.*each.value = take_word(body);
  // The room that was asked for, and then how much of it was filled.
  const std::uint64_t size = take_word(body);
  const std::string_view room = body.substr(0, size);
  body.remove_prefix(room.size());
  sample.stack = room.substr(0, take_word(body));
  return sample;
}

}  // namespace

std::span<const SampledRegister> sampled_registers() {
#if defined(__x86_64__)
  static constexpr auto kRegisters = std::to_array<SampledRegister>(
      {{6, &ThreadSample::fp}, {7, &ThreadSample::sp}, {8, &ThreadSample::pc}, {21, &ThreadSample::r13}});
#elif defined(__aarch64__)
  static constexpr auto kRegisters = std::to_array<SampledRegister>({{13, &ThreadSample::r13},
                                                                     {19, &ThreadSample::x19},
                                                                     {22, &ThreadSample::x22},
                                                                     {29, &ThreadSample::fp},
                                                                     {30, &ThreadSample::lr},
                                                                     {31, &ThreadSample::sp},
                                                                     {32, &ThreadSample::pc}});
#else
  static constexpr std::array<SampledRegister, 0> kRegisters{};
#endif
  return kRegisters;
}

std::string_view SampleRing::bytes_at_tail(std::size_t size, std::span<char> scratch) const {
  const std::span<char> to_end = records_.subspan(tail_ % records_.size());
  if (size <= to_end.size()) return {to_end.data(), size};
  std::copy_n(records_.begin(), size - to_end.size(),
              std::copy(to_end.begin(), to_end.end(), scratch.begin()));
  return {scratch.data(), size};
}

std::optional<ThreadSample> SampleRing::front(std::span<char> scratch) {
  const auto* control = reinterpret_cast<const perf_event_mmap_page*>(control_);
  for (;; pop()) {
    const std::uint64_t filled = __atomic_load_n(&control->data_head, __ATOMIC_ACQUIRE) - tail_;
    perf_event_header header{};
    if (filled < sizeof header) return std::nullopt;
    std::memcpy(&header, bytes_at_tail(sizeof header, scratch).data(), sizeof header);
    if (header.size < sizeof header || header.size > std::min<std::uint64_t>(filled, records_.size()))
      return std::nullopt;
    front_size_ = header.size;
    std::string_view body = bytes_at_tail(header.size, scratch).substr(sizeof header);
    if (header.type == PERF_RECORD_SAMPLE) return parse_sample(body);
    if (header.type == PERF_RECORD_LOST) {
      take_word(body);  // the event's id
      lost_ += static_cast<std::int64_t>(take_word(body));
    }
  }
}

void SampleRing::pop() {
  tail_ += std::exchange(front_size_, 0);
  __atomic_store_n(&reinterpret_cast<perf_event_mmap_page*>(control_)->data_tail, tail_, __ATOMIC_RELEASE);
}

}  // namespace jvmpulse
