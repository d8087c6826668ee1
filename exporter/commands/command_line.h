#pragma once

namespace jvmpulse {

// Exit statuses that all commands share.
inline constexpr int kExitFailure = 1;
inline constexpr int kExitBadConfiguration = 2;  // a mistake in a flag or a file
inline constexpr int kExitNoTarget = 3;
inline constexpr int kExitFindings = 4;  // under --fail-on

// Parses the arguments and runs the command. Returns the exit status.
int run_command_line(int count, const char* const* arguments);

}  // namespace jvmpulse
