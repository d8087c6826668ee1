#include "collectors/heap/holder_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <string_view>
#include <vector>

#include "base/format.h"
#include "sources/hotspot/trace/heap_growth.h"
#include "sources/hotspot/trace/heap_trace.h"

namespace jvmpulse {
namespace {

// To three digits, since a trace is an estimate: "410,000".
std::string rough_count(double count) {
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(std::max(1.0, count))) - 2));
  std::string digits = fmt::format("{:.0f}", unit * std::round(count / unit));
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

// "price watchers" for shop.PriceWatcher, and "of java.net.URL" where the name makes no noun.
std::string plural_of_class(std::string_view name) {
  if (name.ends_with("[]")) return "arrays";
  const std::string_view simple = name.substr(name.find_last_of(".$") + 1);
  std::string words;
  bool follows_capital = false;
  for (const char each : simple) {
    const auto letter = static_cast<unsigned char>(each);
    const bool is_capital = std::isupper(letter) != 0;
    if (std::isalpha(letter) == 0 || (is_capital && follows_capital)) return fmt::format("of {}", name);
    if (is_capital && !words.empty()) words += ' ';
    words += static_cast<char>(std::tolower(letter));
    follows_capital = is_capital;
  }
  const auto ends_with_one_of = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](std::string_view ending) { return words.ends_with(ending); });
  };
  if (words.size() < 3 || ends_with_one_of({"s", "impl", "data"})) return fmt::format("of {}", name);
  if (words.ends_with('y') && !ends_with_one_of({"ay", "ey", "oy", "uy"}))
    return words.substr(0, words.size() - 1) + "ies";
  return words + (ends_with_one_of({"x", "ch", "sh"}) ? "es" : "s");
}

std::string steps_of(const HeapHolder& holder) {
  return holder.path.empty() ? holder.name : joined(holder.path, " > ");
}

// Since the oldest trace in that window, or else the newest before it.
std::optional<HeapGrowth> growth_over(const LeakFigures& leaks, std::optional<double> window_seconds) {
  if (!leaks.trace || leaks.past.empty() || !window_seconds) return std::nullopt;
  const auto first = std::ranges::find_if(leaks.past, [&](const auto& trace) {
    return to_seconds(leaks.trace->at - trace->at) <= *window_seconds;
  });
  return growth_between(first == leaks.past.end() ? *leaks.past.back() : **first, *leaks.trace);
}

// Arrays and the JDK's own classes are in every leak, and say little.
bool is_telling_class(const ClassUse& use) {
  const std::string_view name = use.name;
  return !name.ends_with("[]") && !name.starts_with("java.") && !name.starts_with("jdk.") &&
         !name.starts_with("sun.");
}

// `classes` are the largest first. `verb` is what they do most, such as "grow".
std::optional<Culprit> culprit_among_classes(const std::vector<ClassUse>& classes, std::string_view verb) {
  constexpr std::ptrdiff_t kClassesLookedAt = 5;
  if (classes.empty()) return std::nullopt;
  const auto end = classes.begin() + std::min(kClassesLookedAt, std::ssize(classes));
  const auto telling = std::find_if(classes.begin(), end, is_telling_class);
  const ClassUse& first = classes.front();
  std::string sentence = fmt::format("Of all objects, garbage included, {} {} most ({})", first.name, verb,
                                     in_mebibytes(first.bytes));
  if (telling != end && telling != classes.begin())
    sentence += fmt::format(", beside {} of {}", rough_count(telling->objects), telling->name);
  return Culprit{telling == end ? first.name : telling->name,
                 sentence + ". Under this collector their holder cannot be traced.", false};
}

// Beside a figure of now, a count from an old trace would mislead.
std::string dated(const LeakFigures& leaks, const std::string& sentence) {
  constexpr double kStillCurrent = 20;
  if (!leaks.traced || leaks.traced->age_seconds <= kStillCurrent) return sentence;
  return fmt::format("As traced {} ago: {}", time_span(leaks.traced->age_seconds), sentence);
}

std::optional<Culprit> culprit_of_loaders(const LeakFigures& leaks, const LoaderUse& use) {
  std::string sentence =
      use.loaders > 1
          ? fmt::format("{} class loaders of {} have {} classes.", rough_count(use.loaders), use.name,
                        rough_count(use.classes))
          : fmt::format("One class loader, {}, has {} classes.", use.name, rough_count(use.classes));
  sentence = dated(leaks, sentence);
  // What holds a single loader is not what makes it define classes.
  if (!use.holder || use.loaders <= 1) return Culprit{use.name, std::move(sentence), false};
  return Culprit{use.holder->name, fmt::format("{} They are held by {}.", sentence, steps_of(*use.holder))};
}

}  // namespace

std::string path_text(const HeapHolder& holder) {
  const ClassUse& elements = holder.elements;
  if (elements.name.empty() || elements.objects < 2) return steps_of(holder);
  return fmt::format("{} ({} {})", steps_of(holder), rough_count(elements.objects),
                     plural_of_class(elements.name));
}

std::optional<Culprit> culprit_of_heap_growth(const Figures& figures) {
  constexpr double kShareWorthNaming = 0.15;
  const LeakFigures& leaks = figures.leaks;
  const auto& forecast = figures.heap_outlook.growth;
  // Traces may have missed most of the growth that collections show.
  if (!leaks.growing.empty() && forecast &&
      leaks.growing.front().bytes_per_second < leaks.growing.front().share * forecast->bytes_per_second / 4) {
    return std::nullopt;
  }
  if (!leaks.growing.empty()) {
    const GrowingHolder& first = leaks.growing.front();
    std::string sentence = fmt::format("{:.0f}% of the growth is held by {}", 100 * first.share, first.path);
    for (const GrowingHolder& other : leaks.growing) {
      if (&other != &first && other.share >= kShareWorthNaming)
        sentence += fmt::format(", and {:.0f}% by {}", 100 * other.share, other.name);
    }
    return Culprit{first.name, sentence + '.'};
  }
  if (!leaks.trace || leaks.trace->reachable || !figures.heap_outlook.growth) return std::nullopt;
  const auto growth = growth_over(leaks, figures.heap_outlook.growth->window_seconds);
  if (!growth) return std::nullopt;
  std::vector<ClassUse> gains;
  for (const ClassGrowth& each : growth->classes) gains.push_back({each.now.name, each.objects, each.bytes});
  return culprit_among_classes(gains, "has grown");
}

std::optional<Culprit> culprit_of_full_heap(const Figures& figures) {
  // A trace from before the heap filled up would blame what was always there.
  constexpr double kFilledEnough = 0.55;
  constexpr double kLeastShare = 0.1;
  const LeakFigures& leaks = figures.leaks;
  if (!leaks.trace || !figures.heap.max) return std::nullopt;
  const double enough = kFilledEnough * *figures.heap.max;
  if (!leaks.trace->reachable) {
    const std::vector<ClassUse>& classes = leaks.trace->classes;
    double sampled = 0;
    for (const ClassUse& use : classes) sampled += use.bytes;
    return sampled < enough ? std::nullopt : culprit_among_classes(classes, "takes");
  }
  const ReachableHeap& heap = *leaks.trace->reachable;
  const auto largest = std::ranges::find(heap.holders, false, &HeapHolder::is_soft);
  const auto large = [&](const std::string& name) {
    const auto found = std::ranges::find(heap.holders, name, &HeapHolder::name);
    return found != heap.holders.end() && found->bytes >= kLeastShare * heap.bytes ? &*found : nullptr;
  };
  const HeapHolder* holder = leaks.growing.empty() ? nullptr : large(leaks.growing.front().name);
  if (holder == nullptr) holder = large(leaks.suspect);
  if (holder == nullptr && heap.bytes >= enough && largest != heap.holders.end())
    holder = large(largest->name);
  if (holder == nullptr) return std::nullopt;
  return Culprit{holder->name,
                 fmt::format("{:.0f}% of the {} last traced is held by {}.", 100 * holder->bytes / heap.bytes,
                             in_mebibytes(heap.bytes), path_text(*holder))};
}

std::optional<Culprit> culprit_of_classes(const LeakFigures& leaks, std::optional<double> window_seconds) {
  // A healthy program has a few of a kind, or many that have one class each, as for reflection.
  constexpr double kManyLoaders = 10;
  constexpr double kLeastShareOfClasses = 0.1;
  if (const auto growth = growth_over(leaks, window_seconds); growth && !growth->loaders.empty())
    return culprit_of_loaders(leaks, growth->loaders.front().now);
  if (!leaks.trace) return std::nullopt;
  double classes = 0;
  for (const LoaderUse& use : leaks.trace->loaders) classes += use.classes;
  for (const LoaderUse& use : leaks.trace->loaders) {
    if (use.loaders >= kManyLoaders && use.classes >= kLeastShareOfClasses * classes)
      return culprit_of_loaders(leaks, use);
  }
  return std::nullopt;
}

std::optional<Culprit> culprit_of_buffers(const LeakFigures& leaks, std::optional<double> window_seconds) {
  if (!leaks.trace || !leaks.trace->reachable) return std::nullopt;
  const std::vector<NativeOwnerUse>& owners = leaks.trace->reachable->native_owners;
  const auto growth = growth_over(leaks, window_seconds);
  const auto largest = std::ranges::max_element(owners, {}, &NativeOwnerUse::native_bytes);
  const NativeOwnerUse* buffers = largest == owners.end() ? nullptr : &*largest;
  if (growth && !growth->native_owners.empty() && growth->native_owners.front().native_bytes)
    buffers = &growth->native_owners.front().now;
  if (buffers == nullptr || buffers->native_bytes.value_or(0) <= 0 || !buffers->holder) return std::nullopt;
  return Culprit{buffers->holder->name,
                 dated(leaks, fmt::format("{} reachable buffers take {}, and most are held by {}.",
                                          rough_count(buffers->objects), in_mebibytes(*buffers->native_bytes),
                                          steps_of(*buffers->holder)))};
}

}  // namespace jvmpulse
