#include "exporter/views/top/terminal.h"

#include <clocale>
#include <cstdio>
#include <stdexcept>

#include "exporter/views/text/table_layout.h"

#define NCURSES_NOMACROS  // or move, erase and clear would be macros in all of a unity batch
#include <curses.h>

namespace jvmpulse {
namespace {

constexpr int kEscapeKey = 27;
constexpr int kEscapePatienceMilliseconds = 50;

void draw_line(int row, const std::string& text, Tone tone, bool is_inverted) {
  std::string shown(start_within(text, static_cast<std::size_t>(COLS)));
  if (is_inverted) shown.append(static_cast<std::size_t>(COLS) - width_of(shown), ' ');
  const bool is_bold = tone == Tone::kHeading || tone == Tone::kAlarm;
  const bool has_colour = tone > Tone::kHeading && has_colors();
  attr_set((is_bold ? A_BOLD : A_NORMAL) | (is_inverted ? A_REVERSE : A_NORMAL),
           has_colour ? static_cast<short>(tone) : short{0}, nullptr);
  mvaddstr(row, 0, shown.c_str());
}

}  // namespace

Terminal::Terminal() {
  std::setlocale(LC_CTYPE, "C.UTF-8");  // NOLINT(concurrency-mt-unsafe): no tick is under way
  screen_ = newterm(nullptr, stdout, stdin);
  if (screen_ == nullptr)
    throw std::runtime_error("this kind of terminal is unknown; set TERM=xterm, or give --once");
  cbreak();
  noecho();
  keypad(stdscr, true);
  set_escdelay(kEscapePatienceMilliseconds);
  curs_set(0);
  start_color();
  use_default_colors();
  init_pair(static_cast<short>(Tone::kCalm), COLOR_GREEN, -1);
  init_pair(static_cast<short>(Tone::kWarning), COLOR_YELLOW, -1);
  init_pair(static_cast<short>(Tone::kAlarm), COLOR_RED, -1);
}

Terminal::~Terminal() {
  endwin();
  delscreen(screen_);
}

ScreenSize Terminal::size() { return {static_cast<std::size_t>(COLS), static_cast<std::size_t>(LINES)}; }

void Terminal::draw(const Frame& frame) {
  werase(stdscr);
  draw_line(0, frame.header, Tone::kPlain, true);
  for (std::size_t line = 0; line < frame.body.size(); ++line)
    draw_line(static_cast<int>(line) + 1, frame.body[line].text, frame.body[line].tone,
              frame.chosen_line == line);
  draw_line(LINES - 1, frame.footer, Tone::kPlain, true);
  wrefresh(stdscr);
}

Key Terminal::wait_for_key(std::chrono::milliseconds patience) {
  wtimeout(stdscr, static_cast<int>(patience.count()));
  switch (wgetch(stdscr)) {
    case KEY_UP:
    case 'k':
      return Key::kUp;
    case KEY_DOWN:
    case 'j':
      return Key::kDown;
    case KEY_PPAGE:
      return Key::kPageUp;
    case KEY_NPAGE:
    case ' ':
      return Key::kPageDown;
    case KEY_RIGHT:
    case '\n':
      return Key::kOpen;
    case KEY_LEFT:
    case KEY_BACKSPACE:
    case kEscapeKey:
      return Key::kBack;
    case 's':
      return Key::kStacks;
    case 'q':
      return Key::kQuit;
    default:
      return Key::kNone;
  }
}

}  // namespace jvmpulse
