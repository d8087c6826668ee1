#include "sources/jvm/gclog/legacy/legacy_words.h"

#include "base/text.h"
#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

std::optional<PauseTitle> shenandoah_title(std::string_view text) {
  if (contains(text, ", start]") || !contains(text, " ms]")) return std::nullopt;
  PauseTitle title = read_pause_title(text);
  title.collector = GcKind::kShenandoah;
  return title;
}

// After a bare `[GC`, a diagnostic flag may print anything. So it opens a pause unless it is known not to, or
// is an application's: `[GC-watcher]`, or in the middle of a sentence.
bool opens_bare_pause(std::string_view before, std::string_view rest) {
  if (rest.starts_with(" concurrent-") || rest.starts_with(" ref-proc") || rest.starts_with(" Worker "))
    return false;
  const bool is_stamped = ends_in_legacy_stamp(before);
  if (rest.ends_with(']'))
    return legacy_duration(rest.substr(0, rest.size() - 1)) || (is_stamped && rest.starts_with(' '));
  LogCursor after(rest);
  return is_stamped || before.empty() || after.skip_spaces().at_digit() || after.rest().empty() ||
         after.skip("[") || after.skip("--");
}

}  // namespace

std::optional<PauseTitle> legacy_title(std::string_view before, std::string_view text) {
  LogCursor cursor(text);
  if (cursor.skip("Pause ")) return shenandoah_title(cursor.rest());
  PauseTitle title{.kind = cursor.skip("Full ") ? PauseKind::kFull : PauseKind::kYoung};
  if (!cursor.skip("GC")) return std::nullopt;
  if (cursor.skip(" remark")) {
    title = {.kind = PauseKind::kRemark, .collector = GcKind::kG1};
  } else if (cursor.skip(" cleanup")) {
    title = {.kind = PauseKind::kCleanup, .collector = GcKind::kG1};
  } else if (cursor.skip(" pause")) {
    title.collector = GcKind::kG1;
  }
  title.rest = cursor.rest();
  read_pause_notes(title);
  if (!title.collector.is_known() && title.cause.empty() && !opens_bare_pause(before, cursor.rest()))
    return std::nullopt;
  if (title.cause == "CMS Initial Mark")
    title = {PauseKind::kInitialMark, "", GcKind::kCms, false, title.rest};
  if (title.cause == "CMS Final Remark") title = {PauseKind::kRemark, "", GcKind::kCms, false, title.rest};
  title.evacuation_failed |= title.rest.starts_with("--");
  return title;
}

LogStamp legacy_stamp(std::string_view before) {
  LogStamp stamp;
  for (int stamps = 0; stamps < 3 && before.ends_with(": "); ++stamps) {
    before.remove_suffix(2);
    const std::size_t start = before.find_last_not_of("0123456789.,:+-T#") + 1;
    LogCursor word(before.substr(start));
    before = before.substr(0, start);
    if (const auto date = word.date_time()) {
      if (!stamp.time) stamp.time = date;
    } else if (const auto uptime = word.seconds(); word.rest().empty() && !stamp.uptime) {
      stamp.uptime = uptime;
    }
  }
  return stamp;
}

// An uptime has decimals, a date ends in its zone, and an id follows a `#`.
bool ends_in_legacy_stamp(std::string_view before) {
  if (!before.ends_with(": ")) return false;
  before.remove_suffix(2);
  const std::size_t mark = before.find_last_not_of("0123456789");
  if (mark == std::string_view::npos) return false;
  const std::size_t digits = before.size() - mark - 1;
  if (before[mark] == '+' || before[mark] == '-') return digits == 4;
  return digits > 0 && (before[mark] == '.' || before[mark] == ',' || before[mark] == '#');
}

std::optional<Seconds> legacy_duration(std::string_view text) {
  const std::size_t comma = text.rfind(", ");
  if (comma == std::string_view::npos) return std::nullopt;
  LogCursor value(text.substr(comma + 2));
  const auto time = value.seconds();
  if (time && value.rest() == " ms") return *time / 1000;
  return value.rest() == " secs" ? time : std::nullopt;
}

}  // namespace jvmpulse
