#include "sources/linux/proc/proc_parsers.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace jvmpulse {
namespace {

constexpr std::uint64_t kKernelThreadFlag = 0x00200000;
constexpr int kMaxCpus = 1 << 20;
constexpr std::chrono::nanoseconds kLargestTimeCounter(std::int64_t{1} << 61);

// The fields of a stat file after the name, numbered as in proc(5).
class StatFields {
 public:
  explicit StatFields(std::string_view text) {
    for (std::string_view& field : fields_) field = next_word(text);
  }
  std::string_view operator[](std::size_t number) const { return fields_.at(number - 3); }

 private:
  std::array<std::string_view, 22> fields_;
};

std::optional<std::chrono::nanoseconds> pressure_total(std::string_view text, std::string_view kind) {
  constexpr std::string_view kKey = "total=";
  const auto line = find_keyed_line(text, kind);
  if (!line || !contains(*line, kKey)) return std::nullopt;
  return parse_time_counter<std::chrono::microseconds>(line->substr(line->find(kKey) + kKey.size()));
}

}  // namespace

template <typename Unit>
std::optional<std::chrono::nanoseconds> parse_time_counter(std::string_view text) {
  const auto count = parse_integer<std::int64_t>(text);
  if (!count || *count < 0 || *count > kLargestTimeCounter / Unit(1)) return std::nullopt;
  return Unit(*count);
}
template std::optional<std::chrono::nanoseconds> parse_time_counter<std::chrono::microseconds>(
    std::string_view);
template std::optional<std::chrono::nanoseconds> parse_time_counter<std::chrono::nanoseconds>(
    std::string_view);

std::optional<TaskStat> parse_task_stat(std::string_view text) {
  // The name may itself hold spaces and parentheses, so it ends at the last ')'.
  const std::size_t open = text.find('(');
  const std::size_t close = text.rfind(')');
  if (close == std::string_view::npos || open > close) return std::nullopt;
  const StatFields fields(text.substr(close + 1));
  const auto flags = parse_integer<std::uint64_t>(fields[9]);
  const auto user = parse_time_counter<ClockTicks>(fields[14]);
  const auto system = parse_time_counter<ClockTicks>(fields[15]);
  const auto threads = parse_integer<int>(fields[20]);
  const auto started = parse_time_counter<ClockTicks>(fields[22]);
  const auto resident = parse_integer<std::int64_t>(fields[24]);
  if (!flags || !user || !system || !threads || !started || !resident) return std::nullopt;
  return TaskStat{.comm = std::string(text.substr(open + 1, close - open - 1)),
                  .state = fields[3].front(),
                  .kernel_thread = (*flags & kKernelThreadFlag) != 0,
                  .user = *user,
                  .system = *system,
                  .threads = *threads,
                  .started = std::chrono::duration_cast<ClockTicks>(*started),
                  .resident_pages = *resident,
                  .virtual_bytes = parse_integer<std::int64_t>(fields[23]).value_or(0)};
}

std::optional<TaskStat> parse_task_status(std::string_view text, std::int64_t page_size) {
  const auto bytes_of = [&](std::string_view key) -> std::optional<std::int64_t> {
    std::string_view line = find_keyed_line(text, key).value_or("");
    const auto kilobytes = parse_integer<std::int64_t>(next_word(line));
    if (!kilobytes || *kilobytes < 0 || *kilobytes >= std::int64_t{1} << 53) return std::nullopt;
    return *kilobytes * 1024;
  };
  const std::string_view state = find_keyed_line(text, "State:").value_or("");
  const auto threads = parse_integer<int>(find_keyed_line(text, "Threads:").value_or(""));
  if (state.empty() || !threads) return std::nullopt;
  const auto virtual_bytes = bytes_of("VmSize:");
  return TaskStat{.comm = std::string(find_keyed_line(text, "Name:").value_or("")),
                  .state = state.front(),
                  .kernel_thread = !virtual_bytes && state.front() != 'Z' && state.front() != 'X',
                  .threads = *threads,
                  .resident_pages = bytes_of("VmRSS:").value_or(0) / page_size,
                  .virtual_bytes = virtual_bytes.value_or(0)};
}

std::optional<SchedStat> parse_schedstat(std::string_view text) {
  const auto run = parse_time_counter<std::chrono::nanoseconds>(next_word(text));
  const auto runqueue = parse_time_counter<std::chrono::nanoseconds>(next_word(text));
  if (!run || !runqueue) return std::nullopt;
  return SchedStat{*run, *runqueue};
}

std::optional<MachineStat> parse_machine_stat(std::string_view text) {
  auto totals = find_keyed_line(text, "cpu");
  if (!totals) return std::nullopt;
  MachineStat stat;
  // user, nice, system, idle, iowait, irq, softirq. Guest time is already part of user.
  for (auto* sum : {&stat.busy, &stat.busy, &stat.busy, &stat.idle, &stat.idle, &stat.busy, &stat.busy}) {
    const auto time = parse_time_counter<ClockTicks>(next_word(*totals));
    if (!time || *sum > kLargestTimeCounter) return std::nullopt;
    *sum += *time;
  }
  // A faulty hypervisor reports centuries. Only the steps count, and those survive the remainder.
  const auto steal = parse_integer<std::uint64_t>(next_word(*totals));
  if (!steal) return std::nullopt;
  stat.steal = ClockTicks(
      static_cast<std::int64_t>(*steal % static_cast<std::uint64_t>(kLargestTimeCounter / ClockTicks(1))));
  // Offline CPUs have no line, so the numbers may have gaps.
  while (!text.empty()) {
    std::string_view line = next_line(text);
    const std::string_view key = next_word(line);
    if (key.starts_with("cpu") && key != "cpu") ++stat.online_cpus;
  }
  if (stat.online_cpus == 0) return std::nullopt;
  return stat;
}

std::optional<MachineMemory> parse_machine_memory(std::string_view text) {
  const auto total = parse_kibibytes(text, "MemTotal:");
  const auto available = parse_kibibytes(text, "MemAvailable:");
  if (!total || !available || *total <= 0) return std::nullopt;
  MachineMemory memory{.total = *total + parse_kibibytes(text, "SwapTotal:").value_or(0),
                       .available = *available + parse_kibibytes(text, "SwapFree:").value_or(0)};
  memory.available = std::min(memory.available, memory.total);
  return memory;
}

std::optional<double> parse_kibibytes(std::string_view text, std::string_view key) {
  std::string_view rest = find_keyed_line(text, key).value_or("");
  const auto count = parse_integer<std::uint64_t>(next_word(rest));
  return count ? std::optional(static_cast<double>(*count) * 1024) : std::nullopt;
}

std::optional<Pressure> parse_pressure(std::string_view text) {
  const auto some = pressure_total(text, "some");
  if (!some) return std::nullopt;
  return Pressure{.some = *some, .full = pressure_total(text, "full")};
}

std::optional<int> count_cpu_list(std::string_view text) {
  text = trim(text);
  int count = 0;
  while (!text.empty()) {
    std::string_view range = next_field(text, ',');
    const auto first = parse_integer<int>(next_field(range, '-'));
    const auto last = range.empty() ? first : parse_integer<int>(range);
    if (!first || !last || *last < *first || *last >= kMaxCpus || count >= kMaxCpus) return std::nullopt;
    count += *last - *first + 1;
  }
  return count > 0 ? std::optional(count) : std::nullopt;
}

std::optional<double> parse_partition_cores(std::string_view text) {
  std::optional<int> hundredths;
  while (!text.empty()) {
    std::string_view value = next_line(text);
    const std::string_view key = next_field(value, '=');
    // An uncapped partition may borrow beyond its share, which then is no limit.
    if (key == "capped" && trim(value) == "0") return std::nullopt;
    if (key == "partition_entitled_capacity") hundredths = parse_integer<int>(trim(value));
  }
  if (!hundredths || *hundredths <= 0) return std::nullopt;
  return *hundredths / 100.0;
}

}  // namespace jvmpulse
