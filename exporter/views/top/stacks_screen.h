#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "exporter/sampling/stack_reader.h"
#include "exporter/views/top/top_screen.h"

namespace jvmpulse {

// A thread dump in the words of `top`.
struct PoolStacks {
  struct Pool {
    std::string name;
    std::string threads;
    std::string doing;
    std::string place;  // where most of them are
    std::vector<ScreenLine> lines;
  };

  std::string header;
  std::vector<ScreenLine> notes;
  std::vector<Pool> pools;  // the largest first
};

PoolStacks pool_stacks_of(const Result<TakenDump>& taken);
PoolStacks unreadable_stacks(std::string why);

// The stacks of one JVM in `top`: a table of its pools, and for the one that is opened its grouped stacks.
class StacksScreen {
 public:
  // In place of any earlier dump. The same pool stays chosen.
  void show(PoolStacks stacks);
  bool shows_one_pool() const { return is_open_; }

  // What to show after `key`.
  Frame next_frame(Key key, ScreenSize size);

 private:
  PoolStacks stacks_{"Reading the stacks..."};
  std::ptrdiff_t chosen_ = 0;
  bool is_open_ = false;
  std::ptrdiff_t first_line_ = 0;
};

}  // namespace jvmpulse
