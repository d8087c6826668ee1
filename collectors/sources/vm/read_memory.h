#pragma once

namespace jvmpulse {

// Whether --read-memory is given, for a source that can also do without.
enum class ReadMemory { kNo, kYes };

}  // namespace jvmpulse
