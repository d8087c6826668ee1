#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "base/reason.h"

namespace jvmpulse {

struct Problem {
  Reason reason = Reason::kNotRead;
  // The file, place and cause, for logs and `check`. Never a label, and never a JVM's arguments.
  std::string detail;
  // What mends it for this very target, in place of the reason's general advice.
  std::string remedy;
};

// A value, or the problem that kept it from being read.
template <typename T>
class Result {
 public:
  Result() : outcome_(Problem{}) {}
  Result(T value) : outcome_(std::move(value)) {}
  Result(Problem problem) : outcome_(std::move(problem)) {}

  explicit operator bool() const { return std::holds_alternative<T>(outcome_); }
  T& operator*() { return std::get<T>(outcome_); }
  const T& operator*() const { return std::get<T>(outcome_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

  const Problem& problem() const { return std::get<Problem>(outcome_); }
  bool failed_with(Reason reason) const { return !*this && problem().reason == reason; }
  std::optional<T> optional() const { return *this ? std::optional<T>(**this) : std::nullopt; }

 private:
  std::variant<Problem, T> outcome_;
};

}  // namespace jvmpulse
