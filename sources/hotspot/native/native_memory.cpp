#include "sources/hotspot/native/native_memory.h"

#include <algorithm>
#include <functional>

namespace jvmpulse {

std::vector<PartChange> changes_between(const NativeMemory& earlier, const NativeMemory& later) {
  const auto differs = [&](ResidentPart part) {
    return earlier[part].has_value() != later[part].has_value();
  };
  std::vector<PartChange> changes;
  for (const ResidentPart part : kResidentParts) {
    if (!earlier[part] || !later[part]) continue;
    if (part == ResidentPart::kMallocUsed && differs(ResidentPart::kDirectBuffers)) continue;
    if (part == ResidentPart::kOther && std::ranges::any_of(kResidentParts, differs)) continue;
    changes.push_back({part, *later[part] - *earlier[part]});
  }
  std::ranges::stable_sort(changes, std::greater(), &PartChange::bytes);
  return changes;
}

}  // namespace jvmpulse
