#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "exporter/sampling/stack_reader.h"
#include "exporter/views/top/top_screen.h"
#include "exporter/views/wording/table.h"

namespace jvmpulse {

// The stacks of one JVM in `top`: a table of its pools, and for the one that is opened its grouped stacks.
class StacksScreen {
 public:
  // In place of any earlier dump. The same pool stays chosen.
  void show(const Result<TakenDump>& taken);
  bool shows_one_pool() const { return is_open_; }

  // What to show after `key`.
  Frame next_frame(Key key, ScreenSize size);

 private:
  struct Pool {
    std::string name;
    std::vector<Cell> row;
    std::vector<ScreenLine> lines;
  };

  std::string header_ = "Reading the stacks...";
  std::vector<ScreenLine> notes_;
  std::vector<Pool> pools_;
  std::ptrdiff_t chosen_ = 0;
  bool is_open_ = false;
  std::ptrdiff_t first_line_ = 0;
};

}  // namespace jvmpulse
