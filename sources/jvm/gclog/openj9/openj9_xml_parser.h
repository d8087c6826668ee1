#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sources/jvm/gclog/gc_log_parser.h"
#include "sources/jvm/gclog/openj9/openj9_pause_builder.h"
#include "sources/jvm/gclog/openj9/openj9_tgc_parser.h"
#include "sources/jvm/gclog/openj9/xml_tag_stream.h"

namespace jvmpulse {

/// Reads OpenJ9's verbose GC log. Each `exclusive-end` is one pause, whatever came before it; damage on the
/// way there counts as one unreadable record. Rows of -Xtgc are read too, since both can go to one stderr.
class OpenJ9XmlParser final : public GcLogParser {
 public:
  static bool recognizes(std::string_view line);

  bool read(const LogLine& line, GcLogBatch& out) override;
  bool is_amid_record() const override { return in_pause_ || tags_.is_amid_tag(); }
  LogStamp latest() const override { return latest_; }
  void finish(GcLogBatch& out) override;

 private:
  void follow_id(const XmlTag& tag, GcLogBatch& out);
  void read_tag(const XmlTag& tag, GcLogBatch& out);
  void end_pause(const XmlTag& tag, GcLogBatch& out);
  void forget_pause(GcLogBatch& out);

  XmlTagStream tags_;
  OpenJ9TgcParser tgc_;
  OpenJ9PauseBuilder pause_;
  bool in_pause_ = false;
  bool first_since_start_ = false;
  bool damaged_ = false;
  bool restarted_ = false;
  std::optional<std::int64_t> last_id_;  // Of any tag.
  std::optional<std::int64_t> last_pause_id_;
  std::int64_t ids_in_pause_ = 0;
  std::int64_t most_ids_in_pause_ = 0;
  LogStamp latest_;
};

}  // namespace jvmpulse
