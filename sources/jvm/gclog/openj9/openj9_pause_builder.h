#pragma once

#include <cstdint>
#include <optional>

#include "sources/jvm/gclog/gc_pause.h"
#include "sources/jvm/gclog/openj9/xml_tag_stream.h"

namespace jvmpulse {

/// Gathers one pause from the verbose GC tags that lead up to its `exclusive-end`. It goes by their order
/// alone, not by their nesting, so that a lost tag costs only what that tag held. It never looks at thread
/// names or JVM arguments.
class OpenJ9PauseBuilder {
 public:
  void read(const XmlTag& tag);

  /// Empty if `exclusive_end` has no usable duration.
  std::optional<GcPause> finish(const XmlTag& exclusive_end) const;

 private:
  void read_cause(const XmlTag& tag);
  void start_collection(const XmlTag& tag);
  void end_collection(const XmlTag& tag);
  void read_memory(const XmlTag& tag);
  void read_copying(const XmlTag& tag);

  enum class Awaiting : std::uint8_t { kNothing, kHeapBefore, kHeapAfter };

  GcPause pause_;
  bool ends_concurrent_marking_ = false;
  bool reclaims_ = false;  // Marking increments free nothing.
  Awaiting awaiting_ = Awaiting::kNothing;
  Awaiting latest_heap_ = Awaiting::kNothing;  // The one that `mem` tags belong to.
  std::optional<std::int64_t> used_before_;
  std::optional<std::int64_t> used_after_;
  std::optional<std::int64_t> committed_;
};

}  // namespace jvmpulse
