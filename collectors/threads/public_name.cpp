#include "collectors/threads/public_name.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "collectors/threads/name_words.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";
constexpr std::string_view kWordSeparators = " -_#.:";
constexpr std::size_t kLongestShownNumber = 3;
constexpr std::size_t kNowhere = std::string_view::npos;

std::size_t first_match_in(std::string_view name, const RE2& pattern) {
  re2::StringPiece found;
  if (!pattern.Match({name.data(), name.size()}, 0, name.size(), RE2::UNANCHORED, &found, 1)) return kNowhere;
  return static_cast<std::size_t>(found.data() - name.data());
}

std::size_t start_of_request_data(std::string_view name) {
  static const RE2 kData(
      R"([\w+.]*(://|[=@])|[/\\?&%"'`<*;]|:\d{2,5}\b)"
      R"(|[\w.]*\w\.(com|net|org|edu|gov|info|biz|dev|app|cloud|corp|lan|local|internal|svc|[a-z]{2})($|[^\w.]))"
      R"(|\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|SELECT|INSERT|UPDATE|MERGE|CALL)\b)");
  return first_match_in(name, kData);
}

std::size_t start_of_numeric_address(std::string_view name) {
  static const RE2 kAddress(R"(\d+\.\d|\b[[:xdigit:]]{1,4}:[[:xdigit:]]{0,4}:|::)");
  return first_match_in(name, kAddress);
}

// Takes out what would be mistaken for the start of a request's data.
std::string without_false_marks(std::string_view whole) {
  static const RE2 kConnectorAddress(
      R"(^((?:http|ajp)[a-z2-]*)-(?:\d+\.[\d.]*|[[:xdigit:]]*:[[:xdigit:]:]*)(-|$))");
  static const RE2 kUuid(R"([[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})");
  static const RE2 kInputOutput(R"(\bI/O\b)");
  std::string name(whole);
  RE2::Replace(&name, kConnectorAddress, R"(\1\2)");
  RE2::GlobalReplace(&name, kUuid, "0x");  // one word, which reads as an id
  RE2::Replace(&name, kInputOutput, "IO");
  return name;
}

bool is_in_word(char byte) {
  return static_cast<unsigned char>(byte) >= 0x80 || (byte >= '0' && byte <= '9') ||
         (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

// Goes through a name word by word.
class NameFilter {
 public:
  NameFilter(std::string_view name, bool may_be_cut) : may_be_cut_(may_be_cut) {
    const std::size_t data_at = start_of_request_data(name);
    has_data_ = data_at != kNowhere;
    rest_ = name.substr(0, std::min(data_at, start_of_numeric_address(name)));
    shown_.was_cut = rest_.size() < name.size();
    may_be_cut_ = may_be_cut_ && !shown_.was_cut;
    // In "john-doe@shop.example" the words before the mark are data too.
    takes_any_word_ = !has_data_ || name.find_first_of(" ([{|") < data_at;
    ends_in_number_ = !has_data_ && !rest_.empty() && rest_.find_last_of(kDecimalDigits) == rest_.size() - 1;
    is_connector_ = name.starts_with("http") || name.starts_with("ajp");
  }

  PublicName run() && {
    while (!rest_.empty() && step()) {
    }
    shown_.was_cut = shown_.was_cut || !rest_.empty();
    // What is said of a request may begin with its data, as "alice GET /cart" does.
    if (has_data_ || (has_met_space_ && !rest_.empty())) shown_.text.resize(vouched_);
    shown_.text.erase(shown_.text.find_last_not_of(" -_#.:[") + 1);
    if (shown_.unknown_at >= shown_.text.size()) shown_.unknown_at = shown_.unknown_size = 0;
    return std::move(shown_);
  }

 private:
  // False where the name is cut.
  bool step() {
    const char next = rest_.front();
    if (is_in_word(next)) return take_word();
    if (next == '[' || next == ' ' || next == ':') takes_any_word_ = false;
    if (next == '[') bracket_at_ = shown_.text.size();
    if (next == ']') bracket_at_ = kNowhere;
    if (next != '[' && next != ']' && kWordSeparators.find(next) == kNowhere) return false;
    if (next == ' ' && rest_.starts_with(" - ")) return false;
    has_met_space_ = has_met_space_ || next == ' ';
    shown_.text += next;
    if (next == ']') vouched_ = shown_.text.size();
    rest_.remove_prefix(1);
    return true;
  }

  bool take_word() {
    const std::string_view whole = rest_.substr(
        0,
        static_cast<std::size_t>(std::find_if_not(rest_.begin(), rest_.end(), is_in_word) - rest_.begin()));
    const std::string_view word = whole.substr(0, whole.find_last_not_of(kDecimalDigits) + 1);
    const std::string_view number = whole.substr(word.size());
    const WordKind kind = word.empty() ? WordKind::kCommon : kind_of(word, whole);
    if (kind == WordKind::kRandom || (kind == WordKind::kUnknown && !takes_any_word_)) return skip(whole);

    if (kind == WordKind::kUnknown) {
      shown_.is_common = false;
      if (shown_.unknown_at == 0) {
        shown_.unknown_at = shown_.text.size();
        shown_.unknown_size = word.size();
      }
    }
    const bool is_port = is_connector_ && word.empty() && !shown_.is_numbered && number.size() <= 5;
    // That of "h2" or "s3" counts nothing.
    const bool counts = !number.empty() && (word.empty() || word.size() > 2);
    shown_.text += word;
    if (number.size() <= kLongestShownNumber || is_port) shown_.text += number;
    shown_.is_numbered = shown_.is_numbered || counts;
    if (counts || kind == WordKind::kSubject) takes_any_word_ = false;
    // In "alice get" the second word says nothing for the first.
    const bool follows_unknown_word = has_met_space_ && vouched_ == 0;
    if (kind != WordKind::kUnknown && !follows_unknown_word) vouched_ = shown_.text.size();
    rest_.remove_prefix(whole.size());
    if (word.empty() && number.size() > kLongestShownNumber && !is_port) drop_separator();
    return true;
  }

  WordKind kind_of(std::string_view word, std::string_view whole) const {
    constexpr std::size_t kShortestHexId = 5;
    const WordKind kind = kind_of_word(word, may_be_cut_ && word.size() == rest_.size());
    const bool is_hex = word.size() < whole.size() && whole.size() >= kShortestHexId &&
                        whole.find_first_not_of("0123456789abcdefABCDEF") == kNowhere;
    return is_hex ? WordKind::kRandom : kind;
  }

  // What follows is still of use in "elasticsearch[node-a][search]" and "tenant-acme-worker-3".
  bool skip(std::string_view word) {
    if (bracket_at_ != kNowhere) {
      shown_.text.resize(std::exchange(bracket_at_, kNowhere));
      vouched_ = std::min(vouched_, shown_.text.size());
      rest_.remove_prefix(std::min(rest_.find(']'), rest_.size() - 1) + 1);
    } else if (ends_in_number_ && !has_met_space_) {
      rest_.remove_prefix(word.size());
      drop_separator();
    } else {
      return false;
    }
    shown_.was_cut = true;
    takes_any_word_ = false;
    return true;
  }

  void drop_separator() {
    if (rest_.find_first_of("-_#.") == 0) rest_.remove_prefix(1);
  }

  std::string_view rest_;
  PublicName shown_;
  std::size_t vouched_ = 0;  // the text up to here ends in a listed word or a number
  std::size_t bracket_at_ = kNowhere;
  bool may_be_cut_;
  bool has_data_ = false;
  bool takes_any_word_ = false;
  bool ends_in_number_ = false;
  bool is_connector_ = false;
  bool has_met_space_ = false;
};

}  // namespace

PublicName public_name_of(std::string_view name, bool may_be_cut) {
  const std::string plain = without_false_marks(name);
  return NameFilter(plain, may_be_cut).run();
}

bool holds_request_data(std::string_view name) {
  return start_of_request_data(without_false_marks(name)) != kNowhere;
}

}  // namespace jvmpulse
