#pragma once

#include <termios.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"
#include "exporter/views/top/top_screen.h"

namespace jvmpulse {

// Whether standard input and output are a terminal that can move its cursor.
bool has_screen();

// The whole terminal, from the first frame that is drawn. It is given back as it was at the end, and for as
// long as the process is suspended. Make it before any thread starts, since it blocks the signals that it
// takes.
class Terminal {
 public:
  Terminal();
  ~Terminal() { give_back(); }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  static ScreenSize size();
  // Draws nothing while the process is a background job.
  void draw(const Frame& frame);
  // kNone if no key of ours came in time, or if the screen must be drawn again. kQuit if the terminal is
  // gone.
  Key wait_for_key(std::chrono::milliseconds patience);

 private:
  bool take();
  void give_back();
  Key answer_signals();

  Descriptor signals_;
  bool has_colours_;
  std::optional<termios> modes_before_;  // while it is ours
  std::vector<std::string> rows_;        // what it shows, so that only changes are sent
  std::string input_;
};

}  // namespace jvmpulse
