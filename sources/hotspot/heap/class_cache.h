#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "sources/hotspot/heap/java_class.h"

namespace jvmpulse::hotspot {

// The classes that any reader has met lately, by the address of HotSpot's Klass. Any thread may use it.
class ClassCache {
 public:
  using Time = std::chrono::nanoseconds;

  // Null if it is not known.
  std::shared_ptr<const JavaClass> find(Address klass) const;
  void add(const std::shared_ptr<const JavaClass>& type);
  // Classes can be unloaded and their addresses reused, so all are forgotten once a minute.
  void expire(Time now);

 private:
  mutable std::mutex mutex_;
  std::unordered_map<Address, std::shared_ptr<const JavaClass>> known_;
  Time known_since_{};
};

}  // namespace jvmpulse::hotspot
