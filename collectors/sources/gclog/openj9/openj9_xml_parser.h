#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "collectors/sources/gclog/gc_log_parser.h"
#include "collectors/sources/gclog/lines/line_splitter.h"
#include "collectors/sources/gclog/openj9/openj9_pause_builder.h"
#include "collectors/sources/gclog/openj9/openj9_tgc_parser.h"
#include "collectors/sources/gclog/openj9/xml_tag_stream.h"

namespace jvmpulse {

/// Reads OpenJ9's verbose GC log. Each `exclusive-end` is one pause, whatever came before it; damage on the
/// way there counts as one unreadable record. Rows of -Xtgc are read too, since both can go to one stderr.
class OpenJ9XmlParser final : public GcLogParser {
 public:
  static bool recognizes(std::string_view line);

  void feed(std::string_view bytes, GcLogBatch& out) override;
  void finish(GcLogBatch& out) override;

 private:
  void read_line(std::string_view line, GcLogBatch& out);
  void read_tag(const XmlTag& tag, GcLogBatch& out);
  void end_pause(const XmlTag& tag, GcLogBatch& out);
  void forget_pause(GcLogBatch& out);

  LineSplitter lines_;
  XmlTagStream tags_;
  OpenJ9TgcParser tgc_;
  OpenJ9PauseBuilder pause_;
  bool in_pause_ = false;
  bool first_since_start_ = false;
  bool damaged_ = false;
  std::optional<std::int64_t> last_id_;
};

}  // namespace jvmpulse
