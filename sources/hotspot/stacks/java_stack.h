#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/result.h"

namespace jvmpulse {

// A stack trace holds names and numbers, and no value from the JVM's heap or stacks. Names are bounded and
// printable.

struct JavaMethod {
  std::string class_name;   // as in "com.shop.Orders$Cache"; a lambda's ends before its address
  std::string name;         // as in "find" or "<clinit>"
  std::string source_file;  // empty if the class names none
  bool is_native = false;
  bool is_hidden = false;  // made by the JVM for a lambda or a method handle
};

struct JavaLock {
  std::uint64_t address = 0;  // tells locks apart within one dump
  std::string type;           // empty if unknown
};

struct HeldMonitor {
  std::size_t frame = 0;  // an index into the thread's stack
  JavaLock lock;
};

struct StackFrame {
  std::shared_ptr<const JavaMethod> method;  // never null
  int line = 0;                              // 0 if the class has no line numbers
  bool is_inlined = false;                   // into the next frame

  bool operator==(const StackFrame&) const = default;
};

// The innermost frame first.
using JavaStack = std::vector<StackFrame>;

// A Result<JavaStack> whose copies share one set of frames, as do the threads of a pool.
class SharedStack {
 public:
  SharedStack() : SharedStack(Problem{}) {}
  SharedStack(Result<JavaStack> result)
      : result_(std::make_shared<const Result<JavaStack>>(std::move(result))) {}
  SharedStack(JavaStack frames) : SharedStack(Result<JavaStack>(std::move(frames))) {}
  SharedStack(Problem problem) : SharedStack(Result<JavaStack>(std::move(problem))) {}

  explicit operator bool() const { return static_cast<bool>(*result_); }
  const JavaStack& operator*() const { return **result_; }
  const JavaStack* operator->() const { return &**result_; }
  const Problem& problem() const { return result_->problem(); }
  bool failed_with(Reason reason) const { return result_->failed_with(reason); }

 private:
  std::shared_ptr<const Result<JavaStack>> result_;
};

}  // namespace jvmpulse
