#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace jvmpulse {

// Saved bytes do not fit what is to be restored from them.
class StateMismatch : public std::runtime_error {
 public:
  StateMismatch() : std::runtime_error("the saved state is of another version, or is damaged") {}
};

// Saves values as bytes, or restores them, so that one function lists a state for both:
//
//   void keep(StateArchive& archive) override { archive.version(1)(trend_, peaks_, last_seen_); }
//
// It takes numbers, enums, durations, strings, optionals, pairs, arrays, sequences, sets and maps, and any
// type that has a member `keep(archive)`, or beside it a function `keep_state(archive, value)`. What is in an
// optional or a container must have a default constructor. Restoring throws StateMismatch.
class StateArchive {
 public:
  // To save.
  StateArchive() = default;
  // To restore. The bytes must outlive it.
  explicit StateArchive(std::string_view saved) : unread_(saved) {}

  bool is_restoring() const { return unread_.has_value(); }
  // Raise the number whenever the values that follow change in kind, order or meaning.
  StateArchive& version(std::uint64_t number);
  // For what must hold of restored values, such as an index's range.
  void require(bool holds) const;

  template <typename... Values>
  StateArchive& operator()(Values&... values) {
    (keep(values), ...);
    return *this;
  }

  // What was saved.
  std::string take() { return std::move(saved_); }
  // Throws unless all was restored.
  void finish() const { require(!unread_ || unread_->empty()); }

 private:
  void keep_unsigned(std::uint64_t& value);
  void keep(double& value);
  void keep(std::string& text);
  // No element takes less than a byte, so a damaged count cannot ask for much memory.
  std::size_t keep_count(std::size_t count);

  template <typename Value>
  void keep(std::optional<Value>& value) {
    bool is_known = value.has_value();
    keep(is_known);
    if (is_restoring()) value = is_known ? std::optional<Value>(Value()) : std::nullopt;
    if (value) keep(*value);
  }

  template <typename Rep, typename Period>
  void keep(std::chrono::duration<Rep, Period>& duration) {
    Rep count = duration.count();
    keep(count);
    duration = std::chrono::duration<Rep, Period>(count);
  }

  template <typename Value>
  void keep(Value& value) {
    if constexpr (requires { value.keep(*this); }) {
      value.keep(*this);
    } else if constexpr (requires { keep_state(*this, value); }) {
      keep_state(*this, value);
    } else if constexpr (std::is_floating_point_v<Value>) {
      keep_as<double>(value);
    } else if constexpr (std::is_enum_v<Value>) {
      keep_as<std::underlying_type_t<Value>>(value);
    } else if constexpr (std::is_integral_v<Value>) {
      auto wide = static_cast<std::uint64_t>(value);
      keep_unsigned(wide);
      value = static_cast<Value>(wide);
    } else if constexpr (requires { std::tuple_size<Value>::value; }) {
      keep_tuple(value);
    } else if constexpr (requires { typename Value::mapped_type; }) {
      keep_elements<std::pair<typename Value::key_type, typename Value::mapped_type>>(value);
    } else {
      keep_elements<typename Value::value_type>(value);
    }
  }

  template <typename Stored, typename Value>
  void keep_as(Value& value) {
    auto stored = static_cast<Stored>(value);
    keep(stored);
    value = static_cast<Value>(stored);
  }

  template <typename Tuple>
  void keep_tuple(Tuple& tuple) {
    if constexpr (requires { tuple.begin(); }) {
      require(keep_count(tuple.size()) == tuple.size());
      for (auto& element : tuple) keep(element);
    } else {
      std::apply([this](auto&... parts) { (*this)(parts...); }, tuple);
    }
  }

  template <typename Element, typename Container>
  void keep_elements(Container& container) {
    const std::size_t count = keep_count(container.size());
    if (is_restoring()) {
      container.clear();
      for (std::size_t index = 0; index < count; ++index) {
        Element element{};
        keep(element);
        container.insert(container.end(), std::move(element));
      }
      return;
    }
    for (auto&& element : container) {
      if constexpr (std::same_as<decltype(element), Element&>) {
        keep(element);
      } else if constexpr (requires { typename Container::mapped_type; }) {
        auto key = element.first;
        (*this)(key, element.second);
      } else {
        Element copy = element;
        keep(copy);
      }
    }
  }

  std::string saved_;
  std::optional<std::string_view> unread_;
};

// `keep` lists the values to the archive that it is given.
template <typename Keep>
std::string save_as_bytes(const Keep& keep) {
  StateArchive archive;
  keep(archive);
  return archive.take();
}

// False if the bytes do not fit. Some of the values may have changed all the same.
template <typename Keep>
bool restore_from_bytes(std::string_view bytes, const Keep& keep) try {
  StateArchive archive(bytes);
  keep(archive);
  archive.finish();
  return true;
} catch (const StateMismatch&) {
  return false;
}

}  // namespace jvmpulse
