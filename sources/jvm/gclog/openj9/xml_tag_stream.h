#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

struct XML_ParserStruct;

namespace jvmpulse {

/// A start tag, valid during the call that hands it over.
class XmlTag {
 public:
  XmlTag(std::string_view name, const char* const* attributes) : name_(name), attributes_(attributes) {}

  std::string_view name() const { return name_; }
  /// An attribute's value; empty if the tag has none of that name.
  std::string_view operator[](std::string_view attribute) const;

 private:
  std::string_view name_;
  const char* const* attributes_;
};

/// Reads the start tags of a log that is XML only piecewise: it may lack its header and its root, have
/// several, hold other text, or be torn anywhere. After an error expat starts afresh at the next `<`.
///
/// Expat sees everything as the content of a root of ours, where a DOCTYPE is an error: no entity can be
/// declared, so none is expanded or fetched. Memory is bounded by the length of a line.
class XmlTagStream {
 public:
  static constexpr int kMaxDepth = 32;
  static constexpr int kMaxLinesPerTag = 8;
  static constexpr int kMaxErrorsPerLine = 4;

  XmlTagStream();
  XmlTagStream(const XmlTagStream&) = delete;  // Expat holds our address.
  XmlTagStream& operator=(const XmlTagStream&) = delete;

  using OnTag = std::function<void(const XmlTag&)>;

  /// False if markup was lost to damage.
  bool read_line(std::string_view line, const OnTag& on_tag);

  bool is_amid_tag() const { return unfinished_lines_ > 0; }

  /// Forgets an unfinished tag and the open elements.
  void restart();

 private:
  struct Free {
    void operator()(XML_ParserStruct* parser) const;
  };

  bool parse_recovering(std::string_view text);
  bool parse(std::string_view text);

  std::unique_ptr<XML_ParserStruct, Free> parser_;
  const OnTag* on_tag_ = nullptr;
  std::int64_t bytes_fed_ = 0;
  int depth_ = 0;
  int unfinished_lines_ = 0;  // Of a tag whose end has not come.
};

}  // namespace jvmpulse
