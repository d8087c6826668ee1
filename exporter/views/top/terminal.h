#pragma once

#include <chrono>

#include "exporter/views/top/top_screen.h"

struct screen;

namespace jvmpulse {

// The whole terminal, through ncurses, for as long as this lives.
class Terminal {
 public:
  // Throws if the kind of terminal is unknown.
  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  static ScreenSize size();
  static void draw(const Frame& frame);
  // kNone if no key of ours came in time.
  static Key wait_for_key(std::chrono::milliseconds patience);

 private:
  screen* screen_ = nullptr;
};

}  // namespace jvmpulse
