#include "collectors/threads/thread_names.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.h"
#include "collectors/threads/name_words.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kNameSeparators = " -_#.:/@";
constexpr std::string_view kUnnamed = "unnamed";

// The JVMs' own threads, without numbering and cut to the kernel's 15 bytes.
constexpr auto kGcPools = std::to_array<std::string_view>(
    {"GC Thread", "ParGC Thread", "GC task thread", "Gang worker", "Surrogate Locke", "CMS Main Thread",
     "CMS Thread", "RuntimeWorker", "StrDedup", "StringDedupThre", "StringDedupProc",
     // ZGC; JDK 21 names those of its single-generation mode with an X
     "ZWorker", "ZWorkerYoung", "ZWorkerOld", "ZDriver", "ZDriverMinor", "ZDriverMajor", "ZDirector", "ZStat",
     "ZUncommitter", "ZUnmapper", "XWorker", "XDriver", "XDirector", "XStat", "XUncommitter", "XUnmapper",
     // Shenandoah, from JDK 27
     "ShenWorker", "ShenControl", "ShenRegulator", "ShenUncommit",
     // OpenJ9
     "GC Worker", "GC Slave", "Dedicated GC Ma", "Concurrent Mark"});
constexpr auto kGcPrefixes = std::to_array<std::string_view>({"G1 ", "Shenandoah "});
constexpr auto kJitPrefixes = std::to_array<std::string_view>(
    {"C1 Compiler", "C2 Compiler", "Sweeper thread", "JVMCI", "JIT Compilation", "JIT Sampler",
     "JIT IProfiler", "JIT-SamplerThre", "JIT Diagnostic", "IProfiler"});
constexpr auto kVmPools = std::to_array<std::string_view>(
    {"VM Thread", "VM Periodic Tas", "Service Thread", "Signal Dispatch", "Reference Handl", "Finalizer",
     "Common-Cleaner", "Monitor Deflati", "Notification Th", "Attach Listener", "AsyncLog Thread",
     "JFR Recorder Th", "JFR Periodic Ta", "JFR Thread Samp", "JFR Sampler Thr",
     // OpenJ9
     "Finalizer main", "Finalizer maste", "Finalizer threa", "Signal Reporter", "Attach API wait"});

// JDK 26 fits a longer name into the kernel's by putting `..` between its first 7 and last 6 bytes.
constexpr std::size_t kKernelNameBytes = 15;
constexpr std::size_t kShortenedHeadBytes = 7;
constexpr std::string_view kElision = "..";
constexpr auto kLongJvmThreadNames = std::to_array<std::string_view>(
    {"C1 CompilerThread", "C2 CompilerThread", "JVMCI CompilerThread", "VM Periodic Task Thread",
     "Signal Dispatcher", "Reference Handler", "Monitor Deflation Thread", "Notification Thread",
     "JFR Recorder Thread", "JFR Periodic Tasks", "JFR Sampler Thread", "StringDedupThread",
     "G1 Refinement Workers", "G1 Refine Control", "Shenandoah GC Threads", "Shenandoah Control Thread",
     "RuntimeWorker", "ZWorkerYoung", "ZUncommitter"});

Role role_of_pool(std::string_view pool) {
  const auto is_name = [&](std::string_view name) { return pool == name; };
  const auto is_prefix = [&](std::string_view prefix) { return pool.starts_with(prefix); };
  if (std::any_of(kGcPools.begin(), kGcPools.end(), is_name)) return Role::kGc;
  if (std::any_of(kGcPrefixes.begin(), kGcPrefixes.end(), is_prefix)) return Role::kGc;
  if (std::any_of(kJitPrefixes.begin(), kJitPrefixes.end(), is_prefix)) return Role::kJit;
  return std::any_of(kVmPools.begin(), kVmPools.end(), is_name) ? Role::kVm : Role::kApp;
}

bool is_name_separator(char character) { return kNameSeparators.find(character) != std::string_view::npos; }

bool is_digit_in_name(char character) { return character >= '0' && character <= '9'; }

bool is_letter_in_name(char character) { return std::isalpha(static_cast<unsigned char>(character)) != 0; }

// Whether the digits at [begin, end) count threads or pools, unlike those of "C2", "log4j" and a port.
bool is_numbering(std::string_view name, std::size_t begin, std::size_t end) {
  if (end == name.size()) return true;
  const std::size_t length = end - begin;
  const bool stands_alone = begin == 0 || is_name_separator(name[begin - 1]);
  const bool is_connector = name.starts_with("http") || name.starts_with("ajp");
  if (is_connector && stands_alone && length >= 2 && length <= 5) return false;
  return stands_alone || length >= 3;
}

bool is_shortened(std::string_view name) {
  return name.size() == kKernelNameBytes && name.substr(kShortenedHeadBytes).starts_with(kElision);
}

// The JVM's own threads and those of a default executor get the pools that they have on other JDKs. Of any
// other numbered name only the head is kept, since each further digit pushes a letter out of the tail.
ThreadName name_of_shortened(std::string_view name) {
  const std::string_view head = name.substr(0, kShortenedHeadBytes);
  const std::string_view tail = name.substr(kShortenedHeadBytes + kElision.size());
  const bool is_numbered = tail.find_first_of("0123456789") != std::string_view::npos;
  const std::string_view stem = tail.substr(0, tail.find_last_not_of("0123456789#-") + 1);
  for (const std::string_view whole : kLongJvmThreadNames) {
    if (!whole.starts_with(head) || !whole.ends_with(stem)) continue;
    const std::string pool = fold_numbering(whole.substr(0, kKernelNameBytes));
    return {{.text = std::string(name)}, {role_of_pool(pool), pool}};
  }
  const bool shows_tail =
      ends_like_a_common_word(stem) && std::all_of(stem.begin(), stem.end(), is_letter_in_name);
  PublicName shown = public_name_of(head, true);
  // A mark of a request casts doubt on the head. It may be in the part that was left out, as the "@" of an
  // address is, unless the name ends as those of pools do.
  const bool ends_like_a_pool = shows_tail || (is_numbered && !contains(tail, "."));
  if (holds_request_data(tail) || (!shown.is_common && !ends_like_a_pool))
    shown = public_name_of(std::string(head) + "/", true);
  if (shown.was_cut) return {shown, {.name = fold_numbering(shown.text)}};

  const std::string pool = fold_numbering(shown.text);
  shown.text += std::string(kElision) + std::string(shows_tail ? tail : "");
  shown.is_numbered = shown.is_numbered || is_numbered;
  if (pool == "pool" && is_numbered && std::string_view("thread").ends_with(stem)) {
    return {shown, {.name = "pool-thread"}};
  }
  return {shown,
          {role_of_pool(pool),
           pool + std::string(kElision) + std::string(shows_tail && !is_numbered ? tail : "")}};
}

ThreadName name_of_plain(const std::string& name) {
  const Role role = role_of_pool(fold_numbering(name.substr(0, kKernelNameBytes)));
  if (role != Role::kApp && !holds_request_data(name)) return {{.text = name}, {role, fold_numbering(name)}};
  const PublicName shown = public_name_of(name, name.size() == kKernelNameBytes);
  return {shown, {.name = fold_numbering(shown.text)}};
}

}  // namespace

std::string fold_numbering(std::string_view name) {
  std::string folded;
  for (std::size_t begin = 0, end = 0; begin < name.size(); begin = end) {
    const bool digits = is_digit_in_name(name[begin]);
    while (end < name.size() && is_digit_in_name(name[end]) == digits) ++end;
    if (!digits || !is_numbering(name, begin, end)) {
      folded += name.substr(begin, end - begin);
    } else if (end < name.size() && is_name_separator(name[end]) &&
               (folded.empty() || is_name_separator(folded.back()))) {
      ++end;  // one separator is enough where the number stood between two
    }
  }
  while (!folded.empty() && is_name_separator(folded.back())) folded.pop_back();
  return folded.empty() ? std::string(kUnnamed) : folded;
}

ThreadName thread_name_of(std::string_view name) {
  const std::string clean = printable(name);
  ThreadName result = is_shortened(clean) ? name_of_shortened(clean) : name_of_plain(clean);
  if (result.shown.text.empty()) result.shown.text = kUnnamed;
  return result;
}

std::optional<PoolId> pool_by_rules(std::string_view name, PoolId usual, std::span<const ThreadRule> rules) {
  if (rules.empty()) return std::nullopt;
  const std::string whole = printable(name);
  for (const ThreadRule& rule : rules) {
    if (!RE2::PartialMatch(whole, *rule.match)) continue;
    // A rule may pick threads by a request, but its groups do not copy one.
    const bool copies_data = contains(rule.pool, "\\") && holds_request_data(whole);
    std::string rewritten;
    RE2::Extract(copies_data ? thread_name_of(whole).shown.text : whole, *rule.match, rule.pool, &rewritten);
    if (!rewritten.empty()) usual.name = printable(rewritten);
    usual.role = rule.role.value_or(usual.role);
    return usual;
  }
  return std::nullopt;
}

PoolId pool_of_thread(std::string_view name, std::span<const ThreadRule> rules) {
  const PoolId usual = thread_name_of(name).pool;
  return pool_by_rules(name, usual, rules).value_or(usual);
}

}  // namespace jvmpulse
