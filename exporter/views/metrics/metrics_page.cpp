#include "exporter/views/metrics/metrics_page.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <unordered_map>
#include <vector>

// prometheus-cpp's serializer wants each series as an object that owns its labels, and writes to a stream.
// That took ten times as long as this, and several times the room of the page.

namespace jvmpulse {
namespace {

template <typename... Arguments>
void append_digits(std::string& text, Arguments... arguments) {
  std::array<char, 32> digits;
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr);
}

void append_number(std::string& text, std::uint64_t count) { append_digits(text, count); }

// As printf's %.16g, by which queries know the label `le`. Whole numbers have a quicker way.
void append_number(std::string& text, double value) {
  const bool is_count = value >= 0 && value < 1e15 && value == std::floor(value);
  if (is_count) return append_number(text, static_cast<std::uint64_t>(value));
  append_digits(text, value, std::chars_format::general, 16);
}

void append_label(std::string& labels, std::string_view name, std::string_view value) {
  if (!labels.empty()) labels += ',';
  labels.append(name).append("=\"");
  const auto needs_escape = [](char letter) { return letter == '"' || letter == '\\' || letter == '\n'; };
  for (const auto* rest = value.begin();;) {
    const auto* const special = std::find_if(rest, value.end(), needs_escape);
    labels.append(rest, static_cast<std::size_t>(special - rest));
    if (special == value.end()) break;
    labels += '\\';
    labels += *special == '\n' ? 'n' : *special;
    rest = special + 1;
  }
  labels += '"';
}

// The lines of one metric, from all targets.
struct FamilyText {
  template <typename Number>
  void add_line(std::string_view suffix, std::string_view labels, Number value) {
    lines.append(metric->name).append(suffix);
    if (!labels.empty()) lines.append(1, '{').append(labels).append(1, '}');
    lines += ' ';
    append_number(lines, value);
    lines += '\n';
  }

  void add_histogram(std::string& labels, const Histogram& histogram, MetricSet set) {
    add_line("_count", labels, histogram.count);
    add_line("_sum", labels, histogram.sum);
    if (metric->type == MetricType::kSummary) return;
    const std::size_t bounded = set == MetricSet::kLean ? 0 : histogram.bounds.size();
    labels += labels.empty() ? "le=\"" : ",le=\"";
    const std::size_t bound_at = labels.size();
    std::uint64_t so_far = 0;
    for (std::size_t index = 0; index < bounded; ++index) {
      append_number(labels, histogram.bounds[index]);
      add_line("_bucket", labels += '"', so_far += histogram.counts[index]);
      labels.resize(bound_at);
    }
    add_line("_bucket", labels += "+Inf\"", histogram.count);
  }

  const Metric* metric = nullptr;
  std::string lines;
};

class PageWriter {
 public:
  explicit PageWriter(MetricSet set) : set_(set) {}

  void add(const Report& report, std::string_view target) {
    std::string target_label;
    append_label(target_label, "target", target);
    std::string labels;
    for (const Sample& sample : report.samples) {
      const Metric& metric = *sample.metric;
      const auto values = report.labels_of(sample);
      if (set_ == MetricSet::kLean && !is_lean(metric, values)) continue;
      labels = metric.scope == Scope::kTarget ? std::string_view(target_label) : "";
      for (std::size_t index = 0; index < kMaxLabels && !metric.labels[index].empty(); ++index)
        append_label(labels, metric.labels[index], values[index]);
      FamilyText& family = families_[&metric];
      family.metric = &metric;
      sample.histogram ? family.add_histogram(labels, *sample.histogram, set_)
                       : family.add_line("", labels, sample.value);
    }
  }

  std::string page() const {
    constexpr std::array<std::string_view, 4> kTypeNames{"gauge", "counter", "histogram", "summary"};
    constexpr std::size_t kBytesAroundNames = 32;
    std::vector<const FamilyText*> by_name;
    std::size_t bytes = 0;
    for (const auto& [metric, family] : families_) {
      by_name.push_back(&family);
      bytes += kBytesAroundNames + 2 * metric->name.size() + metric->help.size() + family.lines.size();
    }
    std::ranges::sort(by_name, {}, [](const FamilyText* family) { return family->metric->name; });
    std::string page;
    page.reserve(bytes);
    for (const FamilyText* family : by_name) {
      const Metric& metric = *family->metric;
      page.append("# HELP ").append(metric.name).append(" ").append(metric.help);
      page.append("\n# TYPE ").append(metric.name).append(" ");
      page.append(kTypeNames.at(static_cast<std::size_t>(metric.type))).append("\n").append(family->lines);
    }
    return page;
  }

 private:
  MetricSet set_;
  std::unordered_map<const Metric*, FamilyText> families_;
};

}  // namespace

std::string render_metrics_page(const Snapshot& snapshot, MetricSet set) {
  PageWriter writer(set);
  writer.add(snapshot.machine.report, "");
  for (const TargetSnapshot& target : snapshot.targets)
    writer.add(target.collected.report, target.identity.name);
  return writer.page();
}

}  // namespace jvmpulse
