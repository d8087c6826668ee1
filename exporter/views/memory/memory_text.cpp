#include "exporter/views/memory/memory_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/format.h"
#include "base/text.h"
#include "exporter/views/text/table_layout.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMemoryTextWidth = 100;
constexpr std::size_t kHolderPathWidth = 78;
constexpr std::size_t kMostMemoryRows = 10;
// Smaller changes of the heap are lost in what requests under way hold.
constexpr double kLeastHeapChange = 16 << 10;

std::optional<double> number_at(const StatusJson& json, const char* key) {
  const StatusJson& value = json.at(key);
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

std::string text_at(const StatusJson& json, const char* key) {
  return printable(json.at(key).get<std::string>());
}

// Pieces are joined by blanks, and only a line's single piece may exceed the width.
std::vector<std::string> filled_lines(const std::vector<std::string>& pieces, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string& piece : pieces) {
    if (lines.empty() || width_of(lines.back()) + 1 + width_of(piece) > width) {
      lines.push_back(piece);
    } else {
      lines.back() += ' ' + piece;
    }
  }
  return lines;
}

// Writes amounts, or their changes with a sign.
struct Amounts {
  std::string sign_of(double value) const { return value < 0 ? "-" : are_changes && value > 0 ? "+" : ""; }

  std::string size(std::optional<double> bytes) const {
    if (!bytes) return std::string(kUnknownFigure);
    if (std::abs(*bytes) < 1024) return sign_of(*bytes) + fmt::format("{:.0f} B", std::abs(*bytes));
    return sign_of(*bytes) + bytes_text(std::abs(*bytes));
  }
  std::string count(std::optional<double> number) const {
    if (!number) return std::string(kUnknownFigure);
    return fmt::format("{}{}", sign_of(*number), fmt::group_digits(std::llround(std::abs(*number))));
  }

  bool are_changes = false;
};

class MemoryPage {
 public:
  explicit MemoryPage(const StatusJson& memory) : text_(text_at(memory, "title") + '\n') {
    const StatusJson& growth = memory.at("growth");
    if (!memory.at("resident").is_null()) add_resident(memory.at("resident"), growth.at("resident"));
    if (!memory.at("heap").is_null()) add_heap(memory.at("heap"), memory.at("resident"));
    if (!growth.at("heap").is_null()) add_heap_growth(growth.at("heap"), memory.at("heap"));
    add_notes(memory.at("notes"));
  }

  std::string take() { return std::move(text_); }

 private:
  void add_heading(const std::string& heading) { text_ += '\n' + heading + '\n'; }

  bool add_table(const Table& table) {
    if (table.rows.empty()) return false;
    text_ += '\n';
    for (const std::string& line : lay_out(without_unknown_columns(table))) text_ += "  " + line + '\n';
    return true;
  }

  void add_resident(const StatusJson& resident, const StatusJson& growth) {
    constexpr double kWholeBar = 40;
    constexpr Amounts kChanges{true};
    const double whole = number_at(resident, "bytes").value_or(0);
    std::string heading = "Resident memory: " + bytes_text(whole);
    if (!growth.is_null()) {
      heading += fmt::format(", {} in {}", kChanges.size(number_at(growth, "bytes")),
                             time_span(number_at(growth, "seconds").value_or(0)));
    }
    add_heading(heading);
    const auto change_of = [&](const StatusJson& part) -> std::optional<double> {
      if (growth.is_null()) return std::nullopt;
      for (const StatusJson& change : growth.at("parts")) {
        if (change.at("part") == part.at("part")) return number_at(change, "bytes");
      }
      return std::nullopt;
    };
    auto parts = resident.at("parts").get<std::vector<StatusJson>>();
    std::ranges::stable_sort(parts, std::greater(),
                             [](const StatusJson& part) { return number_at(part, "bytes"); });
    Table table{.columns = {{"PART", Column::kWords}, {"SIZE"}, {"CHANGE"}, {"SHARE"}, {"", Column::kWords}}};
    for (const StatusJson& part : parts) {
      const auto bytes = number_at(part, "bytes");
      const auto share = share_of(bytes, whole);
      const auto bar = static_cast<std::size_t>(std::lround(kWholeBar * share.value_or(0)));
      table.rows.push_back({text_at(part, "title"), Amounts().size(bytes), kChanges.size(change_of(part)),
                            percent_text(share), std::string(bar, '#')});
    }
    add_table(table);
  }

  void add_heap(const StatusJson& heap, const StatusJson& resident) {
    const auto bytes = number_at(heap, "bytes");
    add_heading(bytes ? fmt::format("Live heap: {}{} in {} objects", about(heap), bytes_text(bytes),
                                    Amounts().count(number_at(heap, "objects")))
                      : "Heap, garbage included");
    const auto touched = resident.is_null() ? std::nullopt : number_at(resident.at("parts").at(0), "bytes");
    if (bytes && heap.at("thinned") == true && touched > 2 * *bytes) {
      text_ +=
          fmt::format("The rest of its {} is free, garbage, or under an element that the sample missed.\n",
                      bytes_text(touched));
    }
    add_lists(heap, {}, bytes.value_or(0), 0);
  }

  void add_heap_growth(const StatusJson& growth, const StatusJson& heap) {
    constexpr Amounts kChanges{true};
    const auto bytes = number_at(growth, "bytes");
    add_heading(
        fmt::format("What grew in the heap in {}{}", time_span(number_at(growth, "seconds").value_or(0)),
                    bytes ? fmt::format(" (live heap: {}{})", about(heap), kChanges.size(bytes)) : ""));
    double grown = 0;
    for (const StatusJson& holder : growth.at("holders")) grown += number_at(holder, "bytes").value_or(0);
    if (!add_lists(growth, kChanges, grown, kLeastHeapChange))
      text_ += fmt::format("\n  Nothing grew by {} or more.\n", bytes_text(kLeastHeapChange));
  }

  // `whole` is what shares are of. False if there is nothing to list.
  bool add_lists(const StatusJson& heap, Amounts amounts, double whole, double least_bytes) {
    constexpr double kLeastShare = 0.005;
    const double least = std::max(least_bytes, kLeastShare * whole);
    const auto is_large = [&](const StatusJson& entry) { return number_at(entry, "bytes") >= least; };
    const auto has_classes = [](const StatusJson& entry) { return number_at(entry, "classes") > 0; };
    // Every JVM has some threads and a few small buffers.
    const auto owns_much = [](const StatusJson& entry) {
      if (const auto bytes = number_at(entry, "native_bytes")) return *bytes >= (64 << 10);
      return entry.at("class") != "java.lang.Thread" || number_at(entry, "objects") >= 200;
    };

    Table holders{.columns = {{"SIZE"}, {"SHARE"}, {"HELD BY", Column::kName}}};
    for (const StatusJson* holder : first_entries(heap.at("holders"), is_large)) {
      const auto bytes = number_at(*holder, "bytes");
      holders.rows.push_back(
          {amounts.size(bytes), percent_text(share_of(bytes, whole)), holder_title(*holder, amounts)});
      add_path(*holder, holders);
    }
    Table classes{.columns = {{"SIZE"}, {"OBJECTS"}, {"CLASS", Column::kName}}};
    for (const StatusJson* use : first_entries(heap.at("classes"), is_large)) {
      classes.rows.push_back({amounts.size(number_at(*use, "bytes")),
                              amounts.count(number_at(*use, "objects")), text_at(*use, "class")});
    }
    Table loaders{.columns = {{"LOADERS"}, {"CLASSES"}, {"CLASS LOADER", Column::kName}}};
    for (const StatusJson* use : first_entries(heap.at("loaders"), has_classes)) {
      const auto count = number_at(*use, "loaders");
      loaders.rows.push_back(
          {amounts.count(count), amounts.count(number_at(*use, "classes")), text_at(*use, "class")});
      if (count > 1) add_held_by(use->at("holder"), loaders);
      if (const double dead = count.value_or(0) - number_at(*use, "held").value_or(count.value_or(0));
          dead >= 1)
        loaders.rows.push_back(
            {Cell(), Cell(), fmt::format("  {} of them can be unloaded", amounts.count(dead))});
    }
    Table owners{.columns = {{"OBJECTS"}, {"OUTSIDE"}, {"OWNS MEMORY OUTSIDE THE HEAP", Column::kName}}};
    for (const StatusJson* use : first_entries(heap.at("native_owners"), owns_much)) {
      const auto bytes = number_at(*use, "native_bytes");
      owners.rows.push_back({amounts.count(number_at(*use, "objects")), bytes ? amounts.size(bytes) : "",
                             text_at(*use, "class")});
      add_held_by(use->at("holder"), owners);
    }
    bool has_any = false;
    for (const Table* table : {&holders, &classes, &loaders, &owners}) has_any = add_table(*table) || has_any;
    return has_any;
  }

  void add_notes(const StatusJson& notes) {
    if (!notes.empty()) text_ += '\n';
    for (const StatusJson& note : notes) {
      const std::string sentences = printable(note.get<std::string>());
      std::vector<std::string> words;
      for (std::string_view rest = trim(sentences); !rest.empty();) words.emplace_back(next_word(rest));
      for (const std::string& line : filled_lines(words, kMemoryTextWidth)) text_ += line + '\n';
    }
  }

  static std::string_view about(const StatusJson& heap) { return heap.at("thinned") == true ? "about " : ""; }

  static std::optional<double> share_of(std::optional<double> bytes, double whole) {
    return bytes && whole > 0 ? std::optional(std::clamp(*bytes / whole, 0.0, 1.0)) : std::nullopt;
  }

  static std::vector<const StatusJson*> first_entries(
      const StatusJson& list, const std::function<bool(const StatusJson&)>& is_wanted) {
    std::vector<const StatusJson*> entries;
    for (const StatusJson& entry : list) {
      if (entries.size() < kMostMemoryRows && is_wanted(entry)) entries.push_back(&entry);
    }
    return entries;
  }

  // "static shop.Carts.open (410,000 shop.Cart)".
  static std::string holder_title(const StatusJson& holder, Amounts amounts) {
    const StatusJson& elements = holder.at("elements");
    std::string name = text_at(holder, "name");
    if (elements.is_null() || number_at(elements, "objects") < 2) return name;
    const std::string count = amounts.count(number_at(elements, "objects"));
    const std::string type = text_at(elements, "class");
    if (name.ends_with('(' + type + ')')) name.erase(name.size() - type.size() - 2);
    return fmt::format("{} ({} {})", trim(name), count, type);
  }

  // As rows under the last one. A first step that is the holder itself is not repeated.
  static void add_path(const StatusJson& holder, Table& table) {
    std::vector<std::string> steps;
    for (const StatusJson& step : holder.at("path")) {
      if (!steps.empty() || step != holder.at("name"))
        steps.push_back("> " + printable(step.get<std::string>()));
    }
    for (const std::string& line : filled_lines(steps, kHolderPathWidth))
      table.rows.push_back({Cell(), Cell(), "  " + line});
  }

  static void add_held_by(const StatusJson& holder, Table& table) {
    if (!holder.is_null()) table.rows.push_back({Cell(), Cell(), "  held by " + text_at(holder, "name")});
  }

  std::string text_;
};

}  // namespace

std::string memory_text(const StatusJson& memory) { return MemoryPage(memory).take(); }

}  // namespace jvmpulse
