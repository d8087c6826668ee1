#pragma once

#include <string>
#include <string_view>

#include "sources/hotspot/code/code_origin.h"
#include "sources/hotspot/trace/scratch.h"

namespace jvmpulse::hotspot::trace {

// As in Java source, from the JVM's spelling: "[B" gives "byte[]". Generated classes lose the numbers that
// differ from one to the next, so all lambdas of shop.Bus are "shop.Bus$$Lambda".
std::string source_name_of(std::string_view symbol);

// The names of classes, each kept once. Classes of one name count as one, whichever loaders they have.
class ClassNames {
 public:
  static constexpr Index kMostNames = 30'000;

  ClassNames() { add("(other classes)"); }

  // Past the limit, all get the first one.
  Index add(std::string_view name);
  std::string_view text(Index name) const { return {&letters_[rows_[name].first], rows_[name].length}; }
  // An array is the JDK's, whatever it holds.
  CodeOrigin origin(Index name) const { return rows_[name].origin; }
  // An array of references, or a class such as HashMap$Node: it comes and goes as a collection resizes.
  bool is_inside_collection(Index name) const { return rows_[name].is_inside_collection; }
  Index size() const { return rows_.size(); }

 private:
  struct Row {
    Index first;
    std::uint16_t length;
    CodeOrigin origin;
    bool is_inside_collection;
  };

  ScratchList<Row> rows_{kMostNames};
  ScratchList<char> letters_{kMostNames * 64};
  IndexMap by_hash_{kMostNames};
};

}  // namespace jvmpulse::hotspot::trace
