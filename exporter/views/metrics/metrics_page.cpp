#include "exporter/views/metrics/metrics_page.h"

#include <prometheus/text_serializer.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <span>
#include <unordered_map>
#include <vector>

namespace jvmpulse {
namespace {

// A sample, and where in the snapshot it lies.
struct SeriesInSnapshot {
  const Sample* sample;
  const Report* report;
  const TargetIdentity* target;  // null for the machine's
};

struct SeriesOfMetric {
  const Metric* metric = nullptr;
  std::vector<SeriesInSnapshot> series;
};

std::vector<SeriesOfMetric> group_by_metric(const Snapshot& snapshot, MetricSet set) {
  std::vector<SeriesOfMetric> groups;
  std::unordered_map<const Metric*, std::size_t> places;
  const auto add = [&](const Report& report, const TargetIdentity* target) {
    for (const Sample& sample : report.samples) {
      if (set == MetricSet::kLean && !is_lean(*sample.metric, report.labels_of(sample))) continue;
      const auto [place, is_new] = places.try_emplace(sample.metric, groups.size());
      if (is_new) groups.push_back({.metric = sample.metric});
      groups[place->second].series.push_back({&sample, &report, target});
    }
  };
  add(snapshot.machine.report, nullptr);
  for (const TargetSnapshot& target : snapshot.targets) add(target.collected.report, &target.identity);
  std::ranges::sort(groups, {}, [](const SeriesOfMetric& group) { return group.metric->name; });
  return groups;
}

// Hands a text on in pieces: the serializer writes label values a letter at a time.
class PieceBuffer final : public std::streambuf {
 public:
  explicit PieceBuffer(const TextSink& sink) : sink_(sink) {
    setp(buffer_.data(), buffer_.data() + buffer_.size());
  }

 private:
  int sync() override {
    sink_({pbase(), pptr()});
    setp(buffer_.data(), buffer_.data() + buffer_.size());
    return 0;
  }

  int_type overflow(int_type letter) override {
    sync();
    return letter == traits_type::eof() ? traits_type::not_eof(letter)
                                        : sputc(traits_type::to_char_type(letter));
  }

  const TextSink& sink_;
  std::string buffer_ = std::string(8192, '\0');
};

// One metric at a time as prometheus-cpp's objects, which take several times the room of their text. Each
// metric takes over the objects of the one before, so that few are allocated.
class ClientFamily {
 public:
  explicit ClientFamily(PageOptions options) : options_(options) {}

  const std::vector<prometheus::MetricFamily>& fill(const SeriesOfMetric& group) {
    using Type = prometheus::MetricType;
    constexpr std::array kTypes{Type::Gauge, Type::Counter, Type::Histogram, Type::Summary};
    prometheus::MetricFamily& family = family_.front();
    family.name = group.metric->name;
    family.help = group.metric->help;
    family.type = kTypes.at(static_cast<std::size_t>(group.metric->type));
    const bool names_jvm = options_.drop_in_labels && !group.metric->name.starts_with("jvmpulse_");
    resize(family.metric, group.series.size());
    for (std::size_t index = 0; index < group.series.size(); ++index) {
      const SeriesInSnapshot& series = group.series[index];
      set_labels(family.metric[index].label, series);
      if (names_jvm && series.target != nullptr)
        add_drop_in_labels(family.metric[index].label, *series.target);
      set_value(family.metric[index], *series.sample);
    }
    return family_;
  }

 private:
  void resize(std::vector<prometheus::ClientMetric>& used, std::size_t size) {
    for (; used.size() > size; used.pop_back()) spare_.push_back(std::move(used.back()));
    used.reserve(size);
    for (; used.size() < size && !spare_.empty(); spare_.pop_back()) used.push_back(std::move(spare_.back()));
    used.resize(size);
  }

  static void set_labels(std::vector<prometheus::ClientMetric::Label>& labels,
                         const SeriesInSnapshot& series) {
    const Metric& metric = *series.sample->metric;
    const auto own = static_cast<std::size_t>(std::ranges::find(metric.labels, "") - metric.labels.begin());
    const std::size_t first_own = metric.scope == Scope::kTarget ? 1 : 0;
    labels.resize(first_own + own);
    const auto set = [&](std::size_t index, std::string_view name, std::string_view value) {
      labels[index].name = name;
      labels[index].value = value;
    };
    if (metric.scope == Scope::kTarget)
      set(0, "target", series.target != nullptr ? std::string_view(series.target->name) : "");
    const auto values = series.report->labels_of(*series.sample);
    for (std::size_t index = 0; index < own; ++index)
      set(first_own + index, metric.labels[index], values[index]);
  }

  // Under honor_labels an empty label removes the scrape's, so a JVM in no pod does not get the exporter's
  // pod. Only a pod makes `instance` unique among machines; for other JVMs the scrape's relabelling does
  // that.
  static void add_drop_in_labels(std::vector<prometheus::ClientMetric::Label>& labels,
                                 const TargetIdentity& target) {
    const TargetLabels& names = target.labels;
    labels.push_back({"application", names.service.empty() ? target.name : names.service});
    labels.push_back({"namespace", names.pod_namespace});
    labels.push_back({"pod", names.pod});
    labels.push_back({"container", names.container});
    if (!names.pod_namespace.empty() && !names.pod.empty())
      labels.push_back({"instance", names.pod_namespace + '/' + names.pod + '/' + target.name});
  }

  // The serializer reads the member that the family's type names, and adds the bucket +Inf.
  void set_value(prometheus::ClientMetric& series, const Sample& sample) const {
    series.gauge.value = series.counter.value = sample.value;
    if (!sample.histogram) return;
    const Histogram& histogram = *sample.histogram;
    series.summary.sample_count = series.histogram.sample_count = histogram.count;
    series.summary.sample_sum = series.histogram.sample_sum = histogram.sum;
    series.histogram.bucket.resize(options_.set == MetricSet::kLean ? 0 : histogram.bounds.size());
    std::uint64_t so_far = 0;
    for (std::size_t index = 0; index < series.histogram.bucket.size(); ++index) {
      so_far += histogram.counts[index];
      series.histogram.bucket[index] = {.cumulative_count = so_far, .upper_bound = histogram.bounds[index]};
    }
  }

  PageOptions options_;
  std::vector<prometheus::MetricFamily> family_{1};
  std::vector<prometheus::ClientMetric> spare_;
};

}  // namespace

void write_metrics_page(const Snapshot& snapshot, PageOptions options, const TextSink& sink) {
  PieceBuffer buffer(sink);
  std::ostream out(&buffer);
  out.exceptions(std::ios::badbit);  // else a lack of memory would cut the page short without a word
  ClientFamily family(options);
  for (const SeriesOfMetric& group : group_by_metric(snapshot, options.set))
    prometheus::TextSerializer().Serialize(out, family.fill(group));
  out.flush();
}

std::string render_metrics_page(const Snapshot& snapshot, PageOptions options) {
  std::string page;
  write_metrics_page(snapshot, options, [&](std::string_view piece) { page += piece; });
  return page;
}

}  // namespace jvmpulse
