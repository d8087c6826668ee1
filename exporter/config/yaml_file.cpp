#include "exporter/config/yaml_file.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "exporter/config/nearest.h"

namespace jvmpulse {
namespace {

// yaml-cpp can take some 500 bytes of memory for each byte of a hostile file.
constexpr std::size_t kMaxYamlBytes = std::size_t{256} << 10;
constexpr int kMaxYamlDepth = 32;
constexpr std::size_t kMaxExpandedBytes = std::size_t{16} << 20;

// Copies yaml-cpp's graph into a tree, which expands its aliases, within a budget.
class YamlCopier {
 public:
  explicit YamlCopier(const std::string& file) : file_(std::make_shared<const std::string>(file)) {}

  YamlValue copy(const YAML::Node& node, const std::string& key, int line, int depth) {
    YamlValue value{.key = key, .scalar = node.Scalar(), .file = file_, .line = line + 1};
    spent_ += sizeof(YamlValue) + key.size() + value.scalar.size();
    if (depth > kMaxYamlDepth) value.reject(fmt::format("nested deeper than {} levels", kMaxYamlDepth));
    if (spent_ > kMaxExpandedBytes) value.reject("the file and its aliases expand to more than 16 MiB");
    if (node.IsScalar()) value.shape = YamlValue::Shape::kScalar;
    if (node.IsSequence()) copy_items(node, value, depth);
    if (node.IsMap()) copy_entries(node, value, depth);
    return value;
  }

 private:
  void copy_items(const YAML::Node& node, YamlValue& list, int depth) {
    list.shape = YamlValue::Shape::kList;
    for (const auto& item : node) list.children.push_back(copy(item, list.key, item.Mark().line, depth + 1));
  }

  void copy_entries(const YAML::Node& node, YamlValue& map, int depth) {
    map.shape = YamlValue::Shape::kMap;
    std::set<std::string> seen;
    for (const auto& entry : node) {
      const std::string& key = entry.first.Scalar();
      map.children.push_back(copy(entry.second, key, entry.first.Mark().line, depth + 1));
      if (!seen.insert(key).second) map.children.back().reject("given twice");
    }
  }

  std::shared_ptr<const std::string> file_;
  std::size_t spent_ = 0;
};

std::string quoting_hint(const YAML::Exception& error) {
  const bool may_help =
      error.msg.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR) || error.msg == YAML::ErrorMsg::END_OF_MAP;
  return may_help ? "; check the indentation, and put a value that begins with * or [ in single quotes" : "";
}

// yaml-cpp reports a bare CR or a tab in the indentation as some other fault, or reads it as more text.
void refuse_odd_white_space(std::string_view text, const std::string& file) {
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = next_line(text);
    if (contains(trim(line), "\r")) {
      throw ConfigError(
          fmt::format("{}:{}: a line ends in a bare CR; save it with LF or CRLF", file, number));
    }
    const std::size_t content = line.find_first_not_of(" \t\r");
    if (content != std::string_view::npos && line[content] != '#' &&
        contains(line.substr(0, content), "\t")) {
      throw ConfigError(fmt::format("{}:{}: indented with a tab; YAML needs spaces", file, number));
    }
  }
}

}  // namespace

void YamlValue::reject(std::string_view cause) const {
  if (!file) throw ConfigError(printable(fmt::format("--{}: {}", key, cause)));
  throw ConfigError(
      printable(fmt::format("{}:{}: {}{}{}", *file, line, key, key.empty() ? "" : ": ", cause)));
}

void YamlValue::reject_unknown_key(std::span<const std::string> known) const {
  reject(fmt::format("unknown key; the nearest valid key is '{}'", nearest_name(key, known)));
}

const std::string& YamlValue::text() const {
  if (shape == Shape::kEmpty) reject("needs a value");
  if (shape != Shape::kScalar) {
    reject(fmt::format("expected a single value, not a {}", shape == Shape::kList ? "list" : "map"));
  }
  return scalar;
}

std::span<const YamlValue> YamlValue::items() const {
  if (shape == Shape::kMap) reject("expected a list, not a map");
  return shape == Shape::kScalar ? std::span(this, 1) : std::span(children);
}

std::span<const YamlValue> YamlValue::entries() const {
  if (shape == Shape::kScalar || shape == Shape::kList) reject("expected lines of the form 'key: value'");
  return children;
}

YamlValue parse_yaml(const std::string& text, const std::string& file) {
  if (text.size() > kMaxYamlBytes) {
    throw ConfigError(fmt::format("{}: larger than the limit of {} KiB", file, kMaxYamlBytes >> 10));
  }
  refuse_odd_white_space(text, file);
  try {
    if (const auto line = line_where_yaml_stalls(text)) {
      throw ConfigError(fmt::format("{}:{}: not YAML: a stray comma or other punctuation", file, *line));
    }
    const std::vector<YAML::Node> documents = YAML::LoadAll(text);
    const auto has_content = [](const YAML::Node& document) { return !document.IsNull(); };
    const auto first = std::find_if(documents.begin(), documents.end(), has_content);
    const YAML::Node root = first == documents.end() ? YAML::Node() : *first;
    if (std::count_if(first, documents.end(), has_content) > 1) {
      const int line = std::find_if(first + 1, documents.end(), has_content)->Mark().line + 1;
      throw ConfigError(fmt::format("{}:{}: a second document; remove the '---' above", file, line));
    }
    return YamlCopier(file).copy(root, "", std::max(0, root.Mark().line), 0);
  } catch (const YAML::Exception& error) {
    const bool too_deep = error.msg == YAML::ErrorMsg::BAD_FILE;  // yaml-cpp's word for its own depth guard
    throw ConfigError(
        printable(fmt::format("{}:{}: {}", file, error.mark.line + 1,
                              too_deep ? fmt::format("nested deeper than {} levels", kMaxYamlDepth)
                                       : "not YAML: " + error.msg + quoting_hint(error))));
  }
}

YamlValue load_yaml_file(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  std::string text(kMaxYamlBytes + 1, '\0');
  stream.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!stream && !stream.eof()) throw ConfigError(problem_from_errno(errno, path).detail);
  text.resize(static_cast<std::size_t>(stream.gcount()));
  return parse_yaml(text, path);
}

}  // namespace jvmpulse
