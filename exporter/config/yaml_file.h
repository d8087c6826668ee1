#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace jvmpulse {

// A mistake in a flag or a configuration file. Its message names the place and the cause.
class ConfigError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A value of a YAML file that knows where it stands. Accessors throw ConfigError for the wrong shape.
struct YamlValue {
  enum class Shape { kEmpty, kScalar, kList, kMap };

  // Throws "FILE:LINE: KEY: cause".
  [[noreturn]] void reject(std::string_view cause) const;
  // Throws, and names the one of `known` that is nearest to this value's key.
  [[noreturn]] void reject_unknown_key(std::span<const std::string> known) const;

  const std::string& text() const;
  // A scalar counts as a list of one, and an empty value as a list of none.
  std::span<const YamlValue> items() const;
  // A map's values in file order, each with its `key`. An empty value has none.
  std::span<const YamlValue> entries() const;

  Shape shape = Shape::kEmpty;
  std::string key;  // in its map; an item has that of its list
  std::string scalar;
  std::vector<YamlValue> children;
  std::shared_ptr<const std::string> file;  // null for the value of a flag
  int line = 0;
};

// Both refuse a document past the limits of size, nesting and alias expansion, and a key given twice.
YamlValue parse_yaml(const std::string& text, const std::string& file);
YamlValue load_yaml_file(const std::string& path);

// The line, from 1, of a token that yaml-cpp neither takes nor refuses, such as a comma after a whole
// document. YAML::LoadAll would read empty documents there until memory ran out. Throws YAML::Exception.
std::optional<int> line_where_yaml_stalls(const std::string& text);

}  // namespace jvmpulse
