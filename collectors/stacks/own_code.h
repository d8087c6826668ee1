#pragma once

#include <string>

#include "sources/hotspot/stacks/java_stack.h"

namespace jvmpulse {

// Whether a method is the application's: not the JDK's, not a known library's, and not generated, as proxies
// and the hidden classes of lambdas are.
bool is_own_code(const JavaMethod& method);

// The innermost frame of the application's own code. Null if there is none.
const StackFrame* first_own_frame(const JavaStack& stack);

// The frame to look at first: that one, else the innermost of a library, else the innermost that does more
// than wait. Null for an empty stack.
const StackFrame* telling_frame(const JavaStack& stack);

// As in "shop.Orders.find", and "shop.Orders.find:88".
std::string name_of(const JavaMethod& method);
std::string place_of(const StackFrame& frame);
// That of its telling frame; empty if it has none.
std::string place_of(const JavaStack& stack);

}  // namespace jvmpulse
