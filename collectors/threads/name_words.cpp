#include "collectors/threads/name_words.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <vector>

#include "base/text.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kSubjectWords =
    "account auth client conn connection customer email handling id job key login mail order password "
    "processing req request secret serving session task tenant token trace user username ";

constexpr std::string_view kCommonWords =
    "abandoned accept acceptor active actor adder admin agent ajp akka alive alter amqp api app appender "
    "application apr async attach audit auto background backward batch blocking boot boss bounded broker "
    "buffer builder bus cache cached callback catalina channel check checker checkpoint child cleaner "
    "cleanup close closer cluster collector commit committer common compaction compiler completable "
    "computation concurrent config connect connector consumer container context control controller "
    "coordinator core cron daemon data database db default delay delayed delete destroy detector direct "
    "disk dispatch dispatcher dns driver elastic elect engine epoll event eviction evictor exec execute "
    "executor expiration expiry exporter factory fetch fetcher file finalizer first flush flusher fork "
    "forward framework future gc generic get global group grpc handler health heartbeat hikari hook "
    "housekeeper housekeeping http https idle importer inbound index indexer influxdb input internal "
    "invoker io jaeger java jdbc jdk jetty jms jmx join jsse kafka keep keeper leader left listener loader "
    "local lock log logger loop main maintenance management manager master merge message messaging metadata "
    "metric monitor multi mysql netty network new nio node notification notifier observer offset ok "
    "operation outbound output parallel partition periodic plane poll poller pool postgresql process "
    "processor produce producer publisher purge qtp quartz query queue rabbitmq raft reactor read reader "
    "reaper rebalance receiver reconnect record recovery redis reference refresh refresher registry remote "
    "replica replication reporter resolver response retry right rmi rpc run runner sampler scanner schedule "
    "scheduled scheduler scheduling search second selector send sender server service shared shutdown "
    "single skywalking snapshot socket spring sql ssl standby start startup state stats store stream stuck "
    "subscriber sweeper sync system tcp tf thread throttle throttled tick timeout timer tls tomcat topic "
    "tracker transaction transport udp unblocker unparker updater utility virtual vm wait watch watchdog "
    "watcher web wheel work worker write writer xnio ";

// For each letter from a to z, those that often follow it in English and in program code.
constexpr std::array<std::string_view, 26> kUsualNextLetters{"bcdfgiklmnprstuvwxy",
                                                             "acdeijloprstuy",
                                                             "acdehiklmorstuy",
                                                             "abcdefgilmnoprstuy",
                                                             "abcdefghiklmnopqrstuvwxy",
                                                             "adefilorstuy",
                                                             "aeghilmnorstu",
                                                             "aeilortu",
                                                             "abcdefglmnoprstvxz",
                                                             "aeou",
                                                             "aeilnsw",
                                                             "acdefilnopstuvy",
                                                             "abdeilmopstu",
                                                             "acdefghiklmnoprstuvy",
                                                             "abcdfgiklmnoprstuvwx",
                                                             "adefhiloprstuy",
                                                             "u",
                                                             "abcdefgiklmnoprstuvwy",
                                                             "acdefghiklmnoprstuwy",
                                                             "abcdefhilmnoprstuwy",
                                                             "abcdefgilmnoprst",
                                                             "aeio",
                                                             "aehinors",
                                                             "ceilpt",
                                                             "eilmnpst",
                                                             "aeio"};

using WordSet = std::set<std::string_view, std::less<>>;

WordSet word_set_of(std::initializer_list<std::string_view> lists) {
  WordSet words;
  for (std::string_view list : lists) {
    while (!list.empty()) words.insert(next_field(list, ' '));
  }
  return words;
}

const WordSet& common_words() {
  static const WordSet kWords = word_set_of({kCommonWords, kSubjectWords});
  return kWords;
}

bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_small_letter(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_figure(char letter) { return letter >= '0' && letter <= '9'; }

// "Log4jHTTPClient" gives "log", "j", "http" and "client".
std::vector<std::string> parts_of_word(std::string_view word) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (is_figure(word[at])) continue;
    const bool is_before_small = at + 1 < word.size() && is_small_letter(word[at + 1]);
    if (at == 0 || is_figure(word[at - 1]) ||
        (is_capital(word[at]) && (!is_capital(word[at - 1]) || is_before_small))) {
      parts.emplace_back();
    }
    parts.back() += is_capital(word[at]) ? static_cast<char>(word[at] - 'A' + 'a') : word[at];
  }
  return parts;
}

bool is_listed_word(std::string_view part) {
  return common_words().contains(part) ||
         (part.ends_with('s') && common_words().contains(part.substr(0, part.size() - 1)));
}

// It may be two words run together, as "eventloop" is.
bool is_common_part(std::string_view part) {
  for (std::size_t split = 3; split + 3 <= part.size(); ++split) {
    if (common_words().contains(part.substr(0, split)) && is_listed_word(part.substr(split))) return true;
  }
  return is_listed_word(part);
}

bool begins_a_common_word(std::string_view part) {
  const auto next = common_words().lower_bound(part);
  return next != common_words().end() && next->starts_with(part);
}

// A name has at most one short number within it, as "Http11Nio" does.
bool has_digits_of_an_id(std::string_view word) {
  constexpr std::string_view kFigures = "0123456789";
  const std::size_t first = word.find_first_of(kFigures);
  if (first == std::string_view::npos) return false;
  return first == 0 || word.find_last_of(kFigures) > first + 1 ||
         word.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

// Of random tokens of 8 letters this catches about 9 in 10, and more of longer ones.
bool looks_random(const std::vector<std::string>& uncommon_parts) {
  constexpr std::size_t kFewestLetters = 6;
  constexpr std::size_t kLongestWord = 20;
  constexpr std::size_t kShortestHexId = 8;
  std::size_t letters = 0;
  std::size_t oddities = 0;
  for (const std::string& part : uncommon_parts) {
    if (!std::all_of(part.begin(), part.end(), is_small_letter)) continue;  // another script
    if (part.size() > kLongestWord) return true;
    if (part.size() >= kShortestHexId && part.find_first_not_of("abcdef") == std::string::npos) return true;
    letters += part.size();
    if (part.size() <= 2) ++oddities;
    for (std::size_t at = 1; at < part.size(); ++at) {
      const std::string_view usual = kUsualNextLetters.at(static_cast<std::size_t>(part[at - 1] - 'a'));
      if (usual.find(part[at]) == std::string_view::npos) ++oddities;
    }
  }
  return letters >= kFewestLetters && oddities >= 2 && 6 * oddities >= letters;
}

}  // namespace

WordKind kind_of_word(std::string_view word, bool may_be_cut) {
  static const WordSet kSubjects = word_set_of({kSubjectWords});
  if (has_digits_of_an_id(word)) return WordKind::kRandom;
  std::vector<std::string> parts = parts_of_word(word);
  if (parts.empty()) return WordKind::kRandom;
  const bool is_subject = kSubjects.contains(parts.back());
  if (may_be_cut && begins_a_common_word(parts.back())) parts.pop_back();
  std::erase_if(parts, is_common_part);
  if (parts.empty() || (parts.size() == 1 && parts.front().size() == 1)) {
    return is_subject ? WordKind::kSubject : WordKind::kCommon;
  }
  return looks_random(parts) ? WordKind::kRandom : WordKind::kUnknown;
}

bool ends_like_a_common_word(std::string_view tail) {
  const std::vector<std::string> parts = parts_of_word(tail);
  return parts.size() == 1 &&
         std::any_of(common_words().begin(), common_words().end(),
                     [&](std::string_view word) { return word.ends_with(parts.front()); });
}

}  // namespace jvmpulse
