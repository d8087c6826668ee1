#pragma once

#include <optional>
#include <string>

namespace jvmpulse {

// The line, from 1, of a token that yaml-cpp neither takes nor refuses, such as a comma after a whole
// document. YAML::LoadAll would read empty documents there until memory ran out. Throws YAML::Exception.
std::optional<int> line_where_yaml_stalls(const std::string& text);

}  // namespace jvmpulse
