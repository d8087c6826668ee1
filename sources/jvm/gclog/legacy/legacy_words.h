#pragma once

#include <optional>
#include <string_view>

#include "sources/jvm/gclog/lines/log_line.h"
#include "sources/jvm/gclog/pause_title.h"

// The words around a bracket of a JDK 8 log. `before` is the line up to a `[`.

namespace jvmpulse {

/// The title, if the bracket opens a pause. `text` follows the `[`, up to and with the next bracket.
std::optional<PauseTitle> legacy_title(std::string_view before, std::string_view text);

/// Reads `DATE: UPTIME: #ID: ` backwards. Each is optional, and a concurrent thread may have torn them.
LogStamp legacy_stamp(std::string_view before);

bool ends_in_legacy_stamp(std::string_view before);

/// The `, 0.0123 secs`, or Shenandoah's `, 1.23 ms`, that ends `text`.
std::optional<Seconds> legacy_duration(std::string_view text);

}  // namespace jvmpulse
