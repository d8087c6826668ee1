#pragma once

#include <cstdint>
#include <string_view>

namespace jvmpulse {

enum class LogLevel { kDebug, kInfo, kWarn, kError };
enum class LogFormat { kText, kJson };

// Logs go to standard error, one line each, whatever a message holds. Call this before any thread starts.
void start_logging(LogFormat format);
// As start_logging(), for a server: no caller waits for standard error, and what it does not take is dropped.
void start_background_logging(LogFormat format);
// Waits for the lines that are queued, for a second at most.
void flush_log();
std::uint64_t dropped_log_lines();
void set_log_level(LogLevel level);

bool is_logged(LogLevel level);
void log_message(LogLevel level, std::string_view message);
inline void log_debug(std::string_view message) { log_message(LogLevel::kDebug, message); }
inline void log_info(std::string_view message) { log_message(LogLevel::kInfo, message); }
inline void log_warning(std::string_view message) { log_message(LogLevel::kWarn, message); }
inline void log_error(std::string_view message) { log_message(LogLevel::kError, message); }

}  // namespace jvmpulse
