#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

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

struct StackFrame {
  std::shared_ptr<const JavaMethod> method;  // never null
  int line = 0;                              // 0 if the class has no line numbers
  bool is_inlined = false;                   // into the next frame
  std::vector<JavaLock> held_monitors;
};

// The innermost frame first.
using JavaStack = std::vector<StackFrame>;

}  // namespace jvmpulse
