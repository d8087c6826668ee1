#pragma once

#include <string_view>

namespace jvmpulse {

// The files of assets/ and dygraphs as one HTML document, put together by cmake/StatusPage.cmake. It shows
// the targets in any `<script type="application/json">` elements that follow it, or else polls api/v1/status.
std::string_view status_page_html();

}  // namespace jvmpulse
