#include "sources/jvm/gclog/openj9/xml_tag_stream.h"

#include <expat.h>

#include <algorithm>
#include <new>

#include "base/text.h"

// Weak, since only an expat that defers has it: 2.6, and the later of Debian 12's builds of 2.5.
extern "C" [[gnu::weak]] XML_Bool XML_SetReparseDeferralEnabled(XML_Parser parser, XML_Bool enabled);

namespace jvmpulse {
namespace {

// Expat remembers every name that it has seen until it is reset.
constexpr std::int64_t kXmlBytesBetweenRestarts = std::int64_t{64} * 1024;

// What a header, the log's own root or an earlier restart causes: no data is lost by these.
bool is_harmless(XML_Error error) {
  return error == XML_ERROR_TAG_MISMATCH || error == XML_ERROR_MISPLACED_XML_PI;
}

// Debian 13's expat deprecates this call for one that Debian 12's lacks.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
std::int64_t xml_byte_index(XML_Parser parser) { return XML_GetCurrentByteIndex(parser); }
#pragma GCC diagnostic pop

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char* const* pair = attributes_; *pair != nullptr; pair += 2) {
    if (attribute == pair[0]) return pair[1];
  }
  return {};
}

void XmlTagStream::Free::operator()(XML_ParserStruct* parser) const { XML_ParserFree(parser); }

XmlTagStream::XmlTagStream() : parser_(XML_ParserCreate(nullptr)) {
  if (!parser_) throw std::bad_alloc();
  restart();
}

void XmlTagStream::restart() {
  XML_Parser parser = parser_.get();
  // Latin-1 takes any byte: the JVM cuts thread names in mid-character, and all that we read is ASCII.
  XML_ParserReset(parser, "ISO-8859-1");
  // A tag must arrive with its last line, not when more text has piled up. kMaxLinesPerTag bounds the cost.
  if (XML_SetReparseDeferralEnabled != nullptr) XML_SetReparseDeferralEnabled(parser, XML_FALSE);
  bytes_fed_ = 0;
  depth_ = 0;
  unfinished_lines_ = 0;
  parse("<jvmpulse>");

  XML_SetUserData(parser, this);
  XML_SetElementHandler(
      parser,
      [](void* data, const char* name, const char** attributes) {
        auto& self = *static_cast<XmlTagStream*>(data);
        (*self.on_tag_)(XmlTag(name, attributes));
        if (++self.depth_ > kMaxDepth) XML_StopParser(self.parser_.get(), XML_FALSE);
      },
      [](void* data, const char* /*name*/) { --static_cast<XmlTagStream*>(data)->depth_; });
  // A CDATA section that never ends would swallow the rest of the log.
  XML_SetStartCdataSectionHandler(
      parser, [](void* data) { XML_StopParser(static_cast<XmlTagStream*>(data)->parser_.get(), XML_FALSE); });
}

bool XmlTagStream::read_line(std::string_view line, const OnTag& on_tag) {
  on_tag_ = &on_tag;
  line = trim(line);
  const bool is_markup = line.starts_with('<');
  const bool torn = unfinished_lines_ > 0 && (is_markup || unfinished_lines_ >= kMaxLinesPerTag);
  if (torn || (unfinished_lines_ == 0 && bytes_fed_ > kXmlBytesBetweenRestarts)) restart();

  const bool continues_tag = unfinished_lines_ > 0;
  if (continues_tag) {
    parse(" ");
  } else {
    line.remove_prefix(std::min(line.find('<'), line.size()));
  }
  const bool clean = line.empty() || parse_recovering(line);
  const bool unfinished = xml_byte_index(parser_.get()) < bytes_fed_;
  unfinished_lines_ = unfinished ? unfinished_lines_ + 1 : 0;
  // Errors in the application's own output are no damage to the log.
  return !torn && (clean || !(is_markup || continues_tag));
}

bool XmlTagStream::parse_recovering(std::string_view text) {
  bool clean = true;
  for (int errors = 0; errors < kMaxErrorsPerLine; ++errors) {
    const std::int64_t start = bytes_fed_;
    if (text.empty() || parse(text)) return clean;
    clean = clean && is_harmless(XML_GetErrorCode(parser_.get()));
    const std::int64_t offset = std::max<std::int64_t>(xml_byte_index(parser_.get()) - start, 1);
    text.remove_prefix(std::min(text.find('<', static_cast<std::size_t>(offset)), text.size()));
    restart();
  }
  return clean && text.empty();
}

bool XmlTagStream::parse(std::string_view text) {
  bytes_fed_ += std::ssize(text);
  return XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), XML_FALSE) == XML_STATUS_OK;
}

}  // namespace jvmpulse
