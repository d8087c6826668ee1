#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace jvmpulse {

// The bytes of an hsperfdata file. Entries keep their places for as long as no name is added.
class FakeCounters {
 public:
  FakeCounters() = default;
  // Those of a recorded file in tests/data/hsperfdata.
  explicit FakeCounters(const std::string& recording);

  FakeCounters& set(const std::string& name, std::variant<std::int64_t, std::string> value);
  FakeCounters& add(const std::string& name, std::int64_t amount) { return set(name, number(name) + amount); }
  std::int64_t number(const std::string& name) const { return std::get<std::int64_t>(entries_.at(name)); }

  std::string bytes() const;

 private:
  std::map<std::string, std::variant<std::int64_t, std::string>> entries_;
};

}  // namespace jvmpulse
