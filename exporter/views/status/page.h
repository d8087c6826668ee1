#pragma once

#include <string_view>

// The files of assets/ and their libraries as HTML documents, put together by cmake/StatusPage.cmake.
namespace jvmpulse {

// Polls api/v1/status.
std::string_view status_page_html();
// Shows the logs in the `<script type="application/json">` elements that follow it.
std::string_view report_page_html();
// Shows a stretch of the record, from such elements.
std::string_view record_page_html();
// Shows the profile in such an element as a flame graph.
std::string_view profile_page_html();

}  // namespace jvmpulse
