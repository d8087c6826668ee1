#pragma once

#include <string>
#include <string_view>

#include "exporter/views/status/json_values.h"

namespace jvmpulse {

// The JSON of /api/v1/threads, /api/v1/profile or /api/v1/memory as text; `kind` is the route's last word.
// Throws what nlohmann::json does for a wrong shape.
std::string attachment_text(std::string_view kind, const StatusJson& data);

// For parsing an incident with its attachments. It leaves out the bulk of a dump, which the text does not
// show.
StatusJson::parser_callback_t make_attachment_filter();

}  // namespace jvmpulse
