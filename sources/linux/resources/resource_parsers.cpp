#include "sources/linux/resources/resource_parsers.h"

#include <linux/capability.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

#include "base/text.h"

namespace jvmpulse {

std::optional<double> parse_amount(std::string_view text) {
  // For no limit, v1 writes 2^63 rounded down to a page.
  constexpr std::uint64_t kNoLimit = std::uint64_t{1} << 62;
  text = trim(text);
  const auto amount = text == "max" || text == "unlimited" ? kNoLimit : parse_integer<std::uint64_t>(text);
  if (!amount) return std::nullopt;
  return *amount >= kNoLimit ? std::numeric_limits<double>::infinity() : static_cast<double>(*amount);
}

std::optional<MemoryStat> parse_memory_stat(std::string_view text, bool v2) {
  MemoryStat stat;
  bool has_anonymous = false;
  while (!text.empty()) {
    std::string_view line = next_line(text);
    const std::string_view key = next_field(line, ' ');
    const auto amount = parse_amount(line);
    if (!amount || std::isinf(*amount)) continue;
    if (key == (v2 ? "anon" : "total_rss")) {
      stat.anonymous = *amount;
      has_anonymous = true;
    }
    if (key == (v2 ? "shmem" : "total_shmem")) stat.shared = *amount;
    if (key == (v2 ? "file" : "total_cache")) stat.file = *amount;
    if (key == (v2 ? "inactive_file" : "total_inactive_file")) stat.inactive_file = *amount;
    if (key == "total_swap") stat.swap = amount;
    if (key == "hierarchical_memory_limit") stat.limit = amount;
    if (key == "kernel_stack" || key == "pagetables" || key == "percpu" || key == "sock" ||
        key == "vmalloc" || key == "slab_unreclaimable") {
      stat.kernel += *amount;
    }
  }
  return has_anonymous ? std::optional(stat) : std::nullopt;
}

std::optional<ProcessMemory> parse_process_memory(std::string_view status) {
  const auto anonymous = parse_kibibytes(status, "RssAnon:");
  const auto swapped = parse_kibibytes(status, "VmSwap:");
  if (!anonymous || !swapped) return std::nullopt;
  return ProcessMemory{.anonymous = *anonymous,
                       .swapped = *swapped,
                       .file = parse_kibibytes(status, "RssFile:").value_or(0),
                       .shared = parse_kibibytes(status, "RssShmem:").value_or(0),
                       .huge_pages = parse_kibibytes(status, "HugetlbPages:").value_or(0)};
}

std::optional<double> parse_major_faults(std::string_view stat) {
  constexpr int kFieldsAfterName = 9;
  stat.remove_prefix(stat.rfind(')') + 1);
  for (int skipped = 0; skipped < kFieldsAfterName; ++skipped) next_word(stat);
  return parse_amount(next_word(stat));
}

std::optional<unsigned> parse_real_uid(std::string_view status) {
  std::string_view uids = find_keyed_line(status, "Uid:").value_or("");
  return parse_integer<unsigned>(next_word(uids));
}

bool is_exempt_from_nproc(std::string_view status, std::string_view uid_map) {
  constexpr std::uint64_t kExempting =
      (std::uint64_t{1} << CAP_SYS_ADMIN) | (std::uint64_t{1} << CAP_SYS_RESOURCE);
  bool has_machines_root = uid_map.empty();
  bool has_all_users = uid_map.empty();
  while (!uid_map.empty()) {
    std::string_view range = next_line(uid_map);
    next_word(range);  // the first id within the namespace
    if (next_word(range) != "0") continue;
    has_machines_root = true;
    has_all_users = next_word(range) == "4294967295";
  }
  const std::string_view mask = find_keyed_line(status, "CapEff:").value_or("");
  std::uint64_t capabilities = 0;
  std::from_chars(mask.data(), mask.data() + mask.size(), capabilities, 16);
  return (has_machines_root && parse_real_uid(status) == 0U) ||
         (has_all_users && (capabilities & kExempting) != 0);
}

std::optional<double> parse_machine_threads(std::string_view loadavg) {
  next_field(loadavg, '/');
  return parse_amount(next_word(loadavg));
}

std::optional<double> parse_soft_limit(std::string_view limits, std::string_view title) {
  const std::size_t row = limits.find(title);
  if (row == std::string_view::npos) return std::nullopt;
  limits.remove_prefix(row + title.size());
  return parse_amount(next_word(limits));
}

}  // namespace jvmpulse
