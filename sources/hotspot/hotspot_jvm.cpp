#include "sources/hotspot/hotspot_jvm.h"

namespace jvmpulse::hotspot {

Result<std::shared_ptr<const HotSpotJvm>> HotSpotJvm::open(std::shared_ptr<const Memory> memory,
                                                           Address library, TablePool& pool,
                                                           std::size_t allowance) {
  return attempt([&] {
    MemoryReader reader(*memory, allowance);
    VmTables tables = VmTables::read(reader, library, pool);
    // By the time of its second thread, the JVM has chosen its flags and laid out its heap.
    expect(reader.get<int>(tables.field({"Threads::_number_of_threads"})) > 1,
           "it has yet to start its threads", Reason::kJvmStarting);
    FlagTable flags = read_flags(reader, tables);
    return std::make_shared<const HotSpotJvm>(std::move(memory), library, std::move(tables),
                                              std::move(flags));
  });
}

}  // namespace jvmpulse::hotspot
