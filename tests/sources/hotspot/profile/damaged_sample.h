#pragma once

#include <array>
#include <cstring>
#include <stdexcept>

#include "base/text.h"
#include "tests/sources/hotspot/profile/fake_code.h"

namespace jvmpulse::hotspot {

// Unwinds a sample after `script` has damaged it and the JVM's memory. Each 8 bytes overwrite a register, a
// word of the stack or one of the memory, with a number or a pointer. Throws only if the unwinder is at
// fault.
inline UnwoundSample unwind_damaged_sample(std::string_view script) {
  FakeCode code;
  FakeThread thread(code);
  thread.enter_compiled(code.interpreter);
  thread.enter_interpreted(code.outer + FakeCode::kReturn, "interpreted");
  thread.enter_compiled(code.interpreter);
  thread.enter_native(code.inner + FakeCode::kLeafReturn);
  thread.enter_native(FakeCode::kLibrary);
  ThreadSample sample = thread.at(FakeCode::kLibrary);
  const std::array registers{&sample.pc, &sample.sp, &sample.fp, &sample.r13};
  const std::size_t image_words = code.image.bytes.size() / 8;
  const std::size_t stack_words = thread.stack.size() / 8;

  for (; script.size() >= 8; script.remove_prefix(8)) {
    const std::size_t place = value_at<std::uint16_t>(script, 2);
    const std::uint64_t number = value_at<std::uint32_t>(script, 4);
    const Address in_image = MemoryImage::kStart + number % image_words * 8;
    const std::array<std::uint64_t, 7> values{number % 256,
                                              0 - number % 256,
                                              number << (number % 64),
                                              in_image,
                                              code.image.word_at(in_image),
                                              code.stub + number % 2048,
                                              thread.sp() + number % stack_words * 8};
    const std::uint64_t value = values.at(value_at<std::uint8_t>(script, 1) % values.size());
    switch (value_at<std::uint8_t>(script, 0) % 4) {
      case 0:
        *registers.at(place % registers.size()) = value;
        break;
      case 1:
        std::memcpy(&thread.stack.at(place % stack_words * 8), &value, sizeof value);
        break;
      case 2:
        code.image.put(MemoryImage::kStart + place % image_words * 8, value);
        break;
      default:
        sample.stack = std::string_view(thread.stack).substr(0, place);
    }
  }
  auto unwound = attempt([&] { return code.unwind(sample, FakeThread::kBase); });
  if (!unwound) return {};
  for (const StackFrame& frame : unwound->stack) {
    if (printable(frame.method->name) != frame.method->name) throw std::logic_error("an unclean name");
  }
  if (unwound->end == UnwoundSample::End::kUnverified && !unwound->stack.empty())
    throw std::logic_error("the frames of a failed guess");
  return std::move(*unwound);
}

}  // namespace jvmpulse::hotspot
