#include "sources/hotspot/profile/interpreter_codelets.h"

#include <cstdint>
#include <string>

#include "base/text.h"

namespace jvmpulse::hotspot {

InterpreterCodelets::InterpreterCodelets(MemoryReader& memory, const VmTables& tables) {
  const auto size_at = tables.field({"InterpreterCodelet::_size"});
  const auto description_at = tables.field({"InterpreterCodelet::_description"});
  const Address queue = memory.pointer(tables.field({"AbstractInterpreter::_code"}));
  const int count = memory.get<int>(queue + tables.field({"StubQueue::_number_of_stubs"}));
  expect(count <= kMostCodelets, "the interpreter has over 2,000 codelets", Reason::kUnknownVmLayout);
  Address start = memory.pointer(queue + tables.field({"StubQueue::_stub_buffer"}));
  for (int index = 0; index < count; ++index) {
    const Address end = start + memory.get<std::uint32_t>(start + size_at);
    const Address text = memory.pointer(start + description_at);
    const std::string description = text == 0 ? "" : memory.text(text);
    // The entry of a native method also makes its call, and spends nearly all its time with a whole frame.
    if (description.starts_with("method entry") && !contains(description, "native"))
      entries_[end] = {start, contains(description, "zerolocals")};
    start = end;
  }
}

const InterpreterCodelets::Entry* InterpreterCodelets::entry_at(Address pc) const {
  const auto entry = entries_.upper_bound(pc);
  return entry != entries_.end() && entry->second.start <= pc ? &entry->second : nullptr;
}

}  // namespace jvmpulse::hotspot
