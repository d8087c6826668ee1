#include "exporter/views/wording/target_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/format.h"
#include "base/text.h"

namespace jvmpulse {
namespace {

// A list that is sorted by use loses its idle tail, but for its first few.
constexpr std::size_t kRowsAlwaysListed = 5;
constexpr std::size_t kMostRowsListed = 12;
constexpr double kLeastUseListed = 0.005;

Cell share_cell(std::optional<double> ratio, std::optional<Severity> lit = std::nullopt) {
  return {percent_text(ratio), ratio, lit};
}

std::string states_text(const std::optional<JavaPoolFigures>& java) {
  if (!java) return "";
  const auto part = [](int count, std::string_view state) {
    return count > 0 ? fmt::format("{} {}", count, state) : "";
  };
  return joined({part(java->in(JavaState::kRunnable), "runnable"),
                 part(java->in(JavaState::kBlocked), "blocked"),
                 part(java->in(JavaState::kWaiting) + java->in(JavaState::kTimedWaiting), "waiting")});
}

const ExecutorFigures* executor_of(const PoolFigures& pool, const Figures& figures) {
  if (!figures.pool_load) return nullptr;
  for (const ExecutorFigures& executor : figures.pool_load->executors) {
    if (executor.pool.role == pool.role && executor.pool.name == pool.name) return &executor;
  }
  return nullptr;
}

std::string load_text(const ExecutorFigures* executor) {
  if (executor == nullptr) return "";
  return joined({fmt::format("{} of {}", executor->busy, executor->most_workers.value_or(executor->workers)),
                 executor->queued > 0 ? fmt::format("{} queued", *executor->queued) : ""});
}

// Why it cannot be said yet whether a resource grows; empty if it can.
std::string why_no_trend(const ResourceOutlook& outlook, const Figures& figures) {
  // A trend is a line through the floors of five stretches, and the heap shows its floor only when collected.
  constexpr std::uint64_t kCollectionsForTrend = 5;
  if (outlook.watched_seconds < GrowthTrend::Evidence().least_span)
    return "watched for " + rough_duration_text(outlook.watched_seconds);
  if (outlook.resource == Resource::kHeap && figures.pauses && figures.pauses->count < kCollectionsForTrend)
    return "only " + counted(figures.pauses->count, "collection");
  return "";
}

std::string trend_text(const ResourceOutlook& outlook, const ShownTarget& target) {
  const Figures& figures = *target.figures;
  if (outlook.resource == Resource::kHeap && figures.heap_outlook.suspected_growth)
    return target.in_tense("rising; not yet known to be a leak", "was rising; not known to be a leak");
  if (outlook.exhaustion) {
    const std::string left = rough_duration_text(outlook.exhaustion->seconds);
    return target.has_ended() ? fmt::format("was growing, with {} left", left) : "full in " + left;
  }
  if (const std::string why = why_no_trend(outlook, figures); !why.empty())
    return target.in_tense("not yet known: ", "was not known: ") + why;
  return fmt::format("no steady growth{} in {}",
                     outlook.resource == Resource::kMachineMemory ? " by this JVM" : "",
                     rough_duration_text(outlook.watched_seconds));
}

// HotSpot has printed a thread's `nid` in decimal since JDK 18.
std::string id_in_a_dump(int tid, const JvmDescription& jvm) {
  constexpr int kFirstWithDecimalIds = 18;
  std::string_view version = jvm.version;
  const auto release = parse_integer<int>(version.substr(0, version.find_first_of(".-+")));
  if (jvm.vm != "openj9" && !release) return std::string(kUnknownFigure);
  return jvm.vm != "openj9" && release >= kFirstWithDecimalIds ? std::to_string(tid)
                                                               : fmt::format("{:#x}", tid);
}

}  // namespace

// A pool that is stuck uses no CPU, so those with busy or blocked threads come before the idle ones.
Table pools_table(const Figures& figures) {
  Table table{"pools",
              "Thread pools",
              {{"Pool", Column::kName},
               {"Role", Column::kWords, true},
               {"Threads"},
               {"Cores"},
               {"Top thread"},
               {"At work", Column::kWords},
               {"States", Column::kWords, true},
               {"Allocates", Column::kNumber, true}}};
  auto pools = figures.threads ? figures.threads->busiest_pools() : std::vector<const PoolFigures*>();
  const auto idle = std::stable_partition(pools.begin(), pools.end(), [&](const PoolFigures* pool) {
    const ExecutorFigures* executor = executor_of(*pool, figures);
    return pool->cores >= kLeastUseListed || (executor != nullptr && executor->busy > 0) ||
           (pool->java && pool->java->lock_waiters > 0);
  });
  std::stable_sort(idle, pools.end(),
                   [](const PoolFigures* a, const PoolFigures* b) { return a->threads > b->threads; });
  const auto listed =
      std::clamp(static_cast<std::size_t>(idle - pools.begin()), kRowsAlwaysListed, kMostRowsListed);
  pools.resize(std::min(pools.size(), listed));
  for (const PoolFigures* pool : pools) {
    const auto allocation = pool->java ? pool->java->allocation_rate : std::nullopt;
    table.rows.push_back({pool->name, std::string(name_of(pool->role)), count_text(pool->threads),
                          cores_text(pool->cores), share_cell(pool->busiest_duty),
                          load_text(executor_of(*pool, figures)), states_text(pool->java),
                          allocation ? bytes_text(allocation) + "/s" : ""});
  }
  return without_unknown_columns(table);
}

Table threads_table(const Figures& figures) {
  Table table{"threads",
              "Busiest threads",
              {{"Thread", Column::kName},
               {"Pool", Column::kName},
               {"Id"},
               {"In a dump", Column::kNumber, true},
               {"On a CPU"}}};
  if (!figures.threads) return table;
  for (const BusyThread& thread : figures.threads->busiest) {
    if (table.rows.size() >= kRowsAlwaysListed && thread.duty < kLeastUseListed) break;
    table.rows.push_back({printable(thread.name), thread.pool, std::to_string(thread.tid),
                          id_in_a_dump(thread.tid, figures.jvm), share_cell(thread.duty)});
  }
  return table;
}

// A JVM that has ended has no next pause.
Table pauses_table(const ShownTarget& target) {
  const Figures& figures = *target.figures;
  Table table{"pauses",
              "Pauses by kind",
              {{"Kind", Column::kWords},
               {"Count"},
               {"Total"},
               {"Next"},
               {"Bound"},
               {"Bound held", Column::kNumber, true}}};
  if (!figures.pauses) return table;
  table.title += fmt::format(", from {}", title_of(figures.pauses->source));
  for (const PausesOfKind& pauses : figures.pauses->kinds) {
    const auto [forecast, score] =
        target.has_ended() ? ScoredForecast() : figures.gc_forecasts.next(pauses.kind);
    table.rows.push_back(
        {std::string(name_of(pauses.kind)), std::to_string(pauses.count), duration_text(pauses.seconds),
         duration_text(forecast.expected), duration_text(forecast.upper),
         score.scored > 0 ? fmt::format("{} of {}", score.scored - score.exceeded, score.scored) : ""});
  }
  return without_unknown_columns(table);
}

// What runs out soonest comes first.
Table resources_table(const ShownTarget& target) {
  const Figures& figures = *target.figures;
  Table table{"limits",
              target.in_tense("What can run out", "What could run out"),
              {{"Resource", Column::kWords},
               {"Used", Column::kNumber, true},
               {"Limit"},
               {"Full"},
               {"Trend", Column::kWords}}};
  std::vector<ResourceOutlook> outlooks = figures.resources.outlooks;
  std::stable_sort(outlooks.begin(), outlooks.end(), [](const ResourceOutlook& a, const ResourceOutlook& b) {
    return a.exhaustion && (!b.exhaustion || a.exhaustion->seconds < b.exhaustion->seconds);
  });
  for (const ResourceOutlook& outlook : outlooks) {
    const auto amount = is_in_bytes(outlook.resource) ? bytes_text : count_text;
    const auto lit = target.severity_on(outlook.resource);
    table.rows.push_back(
        {outlook.resource == Resource::kHeap ? "heap after GC" : std::string(title_of(outlook.resource)),
         amount(outlook.used),
         amount(outlook.limit),
         share_cell(outlook.utilization(), lit),
         {trend_text(outlook, target), std::nullopt, lit}});
  }
  if (figures.resources.find(Resource::kHeap) == nullptr && figures.pauses && figures.pauses->count == 0) {
    const std::string unknown(kUnknownFigure);
    table.rows.push_back({Cell("heap after GC"), unknown, bytes_text(figures.heap.max), unknown,
                          Cell(target.in_tense("not yet known: no collection yet", "it never collected"))});
  }
  return table;
}

Table sizing_table(const Figures& figures) {
  Table table{"sizing", "", {{"Setting", Column::kWords}, {"Now"}, {"Advised"}, {"Why", Column::kWords}}};
  if (!figures.sizing) return table;
  const SizingFigures& sizing = *figures.sizing;
  if (!sizing.no_advice.empty())
    return {"sizing", "Sizes", {{"No advice yet", Column::kWords}}, {{Cell(sizing.no_advice)}}};
  table.title = "Sizes for the load of the last " + rough_duration_text(sizing.window_seconds);
  const auto add_row = [&](const char* setting, const AdvisedSize& size, auto amount) {
    table.rows.push_back({{setting},
                          amount(size.current),
                          (size.value && size.is_lower_bound ? "at least " : "") + amount(size.value),
                          size.evidence});
  };
  add_row("CPU request", sizing.cpu_request, cores_text);
  add_row("CPU limit", sizing.cpu_limit, cores_text);
  add_row("Heap", sizing.heap, bytes_text);
  add_row("Memory limit", sizing.memory_limit, bytes_text);
  return table;
}

std::string_view title_of(Resource resource) {
  constexpr std::array<std::string_view, kResourceCount> kTitles = {
      "heap",          "container memory", "machine memory", "metaspace",        "class space",
      "direct memory", "code cache",       "threads",        "file descriptors", "mappings"};
  return kTitles.at(static_cast<std::size_t>(resource));
}

std::string_view title_of(PauseSource source) {
  if (source == PauseSource::kCounters) return "the JVM's counters";
  return source == PauseSource::kLog ? "the GC log" : "the GC log on standard output";
}

}  // namespace jvmpulse
