#include "sources/jvm/gclog/unified/unified_header.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sources/jvm/gclog/known_words.h"
#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

constexpr auto kAnnouncements = std::to_array<std::pair<std::string_view, GcKind>>({
    {"Using G1", GcKind::kG1},
    {"Using Parallel", GcKind::kParallel},
    {"Using Serial", GcKind::kSerial},
    {"Using Concurrent Mark Sweep", GcKind::kCms},
    {"Using The Z Garbage Collector", GcKind::kZgc},
    {"Initializing The Z Garbage Collector", GcKind::kZgc},
    {"Using Shenandoah", GcKind::kShenandoah},
    {"Using Epsilon", GcKind::kEpsilon},
});

template <typename Field, typename Value>
bool set_if_read(Field& field, const std::optional<Value>& value) {
  if (value) field = *value;
  return value.has_value();
}

}  // namespace

bool UnifiedHeader::read(std::string_view message) {
  for (const auto& [words, collector] : kAnnouncements) {
    if (message != words) continue;
    info.collector = collector;
    return true;
  }
  LogCursor line(message);
  if (line.skip("Version: ") && (message.ends_with("(release)") || message.ends_with("debug)"))) {
    constexpr std::int64_t kFirstUnifiedVersion = 9;
    const std::string_view version = leading_java_version(line.rest());
    if (LogCursor(version).count() < kFirstUnifiedVersion) return false;
    info.version = version;
    return true;
  }
  if (line.skip("Heap Max Capacity: ") || line.skip("Max Capacity: ")) {
    return set_if_read(info.max_heap_bytes, line.bytes());
  }
  if (line.skip("Minimum heap ")) return set_if_read(info.max_heap_bytes, line.after("Maximum heap").count());
  if (line.skip("Heap Region Size: ") || line.skip("Heap region size: ")) {
    return set_if_read(region_bytes, line.bytes());
  }
  if (line.skip("CardTable entry size: ")) return set_if_read(card_bytes, line.count());
  if (line.skip("Parallel Workers: ")) {
    const auto workers = line.count();
    if (workers) info.max_workers = static_cast<int>(std::min<std::int64_t>(*workers, 1 << 20));
    return workers.has_value();
  }
  if (line.skip("Compressed Oops: ")) {
    compressed_oops = line.skip("Enabled");
    return true;
  }
  if (line.skip("Heap address: ")) {  // JDK 11 prints this, and only with compressed pointers.
    constexpr double kMegabyte = 1024 * 1024;
    compressed_oops = true;
    const auto size = line.after("size:").number();
    if (size && !info.max_heap_bytes) info.max_heap_bytes = bounded_count(*size * kMegabyte);
    return true;
  }
  return false;
}

}  // namespace jvmpulse
