#pragma once

#include <string>

namespace jvmpulse {

// Every metric and every reason, as the Markdown of docs/metrics.md.
std::string render_metrics_reference();
// Every finding, as the table in docs/findings.md.
std::string render_findings_reference();

}  // namespace jvmpulse
