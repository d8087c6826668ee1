#include "exporter/views/top/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "exporter/views/top/terminal_codes.h"

namespace jvmpulse {
namespace {

// The alternate screen, with no cursor and no wrapping: a full last row must not scroll.
constexpr std::string_view kEnterScreen = "\033[?1049h\033[?25l\033[?7l\033[m";
// The last row is cleared for the prompt of a terminal that has only one screen.
constexpr std::string_view kLeaveScreen = "\033[999;1H\033[m\033[K\033[?7h\033[?25h\033[?1049l";
constexpr char kRedrawKey = '\f';  // Ctrl-L
constexpr std::chrono::milliseconds kEscapePatience{50};

std::string_view terminal_variable(const char* name) {
  const char* value = ::secure_getenv(name);
  return value != nullptr ? value : "";
}

sigset_t set_of_signals(std::initializer_list<int> numbers) {
  sigset_t set{};
  ::sigemptyset(&set);
  for (const int number : numbers) ::sigaddset(&set, number);
  return set;
}

// A terminal that has gone is noticed when it is read.
void write_to_terminal(std::string_view bytes) {
  while (!bytes.empty()) {
    if (const ssize_t written = ::write(STDOUT_FILENO, bytes.data(), bytes.size()); written > 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (pollfd output{.fd = STDOUT_FILENO, .events = POLLOUT};
               errno != EAGAIN || ::poll(&output, 1, -1) < 0) {
      return;
    }
  }
}

// Returns once the process goes on; at once where no shell could bring it back, as under `kubectl exec`.
void suspend_process() {
  const sigset_t stop = set_of_signals({SIGTSTP});
  ::raise(SIGTSTP);
  ::pthread_sigmask(SIG_UNBLOCK, &stop, nullptr);
  ::pthread_sigmask(SIG_BLOCK, &stop, nullptr);
}

}  // namespace

bool has_screen() {
  return ::isatty(STDIN_FILENO) == 1 && ::isatty(STDOUT_FILENO) == 1 && terminal_variable("TERM") != "dumb";
}

Terminal::Terminal() : has_colours_(terminal_variable("NO_COLOR").empty()) {
  const sigset_t taken = set_of_signals({SIGTSTP, SIGCONT, SIGWINCH, SIGQUIT});
  ::pthread_sigmask(SIG_BLOCK, &taken, nullptr);
  signals_ = Descriptor(::signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!signals_) throw std::system_error(errno, std::generic_category(), "cannot watch the terminal");
}

ScreenSize Terminal::size() {
  winsize told{};
  ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &told);
  // A serial line has no size, and a container's terminal gets it a moment late.
  const auto known = [](std::uint16_t cells, const char* variable, std::size_t usual) -> std::size_t {
    if (cells == 0) cells = parse_integer<std::uint16_t>(terminal_variable(variable)).value_or(0);
    return cells > 0 ? cells : usual;
  };
  return {known(told.ws_col, "COLUMNS", 80), known(told.ws_row, "LINES", 24)};
}

bool Terminal::take() {
  if (modes_before_) return true;
  const pid_t foreground = ::tcgetpgrp(STDIN_FILENO);
  if (foreground > 0 && foreground != ::getpgrp()) return false;
  termios modes{};
  if (::tcgetattr(STDIN_FILENO, &modes) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot use the terminal");
  modes_before_ = modes;
  modes.c_lflag = (modes.c_lflag & ~tcflag_t{ICANON | ECHO}) | ISIG;
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  ::tcsetattr(STDIN_FILENO, TCSANOW, &modes);
  write_to_terminal(kEnterScreen);
  return true;
}

void Terminal::give_back() {
  if (!modes_before_) return;
  write_to_terminal(kLeaveScreen);
  ::tcsetattr(STDIN_FILENO, TCSANOW, &*modes_before_);
  modes_before_.reset();
  rows_.clear();
}

void Terminal::draw(const Frame& frame) {
  if (!take()) return;
  std::vector<std::string> rows = encode_rows(frame, size(), has_colours_);
  std::string changes;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (row >= rows_.size() || rows[row] != rows_[row]) changes += rows[row];
  }
  write_to_terminal(changes);
  rows_ = std::move(rows);
}

Key Terminal::answer_signals() {
  rows_.clear();
  for (signalfd_siginfo signal{}; ::read(signals_.number(), &signal, sizeof signal) > 0;) {
    if (signal.ssi_signo == SIGQUIT) return Key::kQuit;
    // Also on SIGCONT: SIGSTOP gives no notice, and the shell has set its own modes since.
    if (signal.ssi_signo != SIGWINCH) give_back();
    if (signal.ssi_signo == SIGTSTP) suspend_process();
  }
  return Key::kNone;
}

Key Terminal::wait_for_key(std::chrono::milliseconds patience) {
  for (;;) {
    if (input_.starts_with(kRedrawKey)) rows_.clear();
    if (const std::optional<Key> key = take_key(input_)) return *key;
    std::array<pollfd, 2> waits{{{.fd = signals_.number(), .events = POLLIN},
                                 {.fd = modes_before_ ? STDIN_FILENO : -1, .events = POLLIN}}};
    const auto timeout = static_cast<int>((input_.empty() ? patience : kEscapePatience).count());
    if (::poll(waits.data(), waits.size(), timeout) <= 0) return take_unfinished_key(input_);
    if (waits[0].revents != 0) return answer_signals();
    std::array<char, 64> bytes{};
    const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count <= 0) return count < 0 && errno == EAGAIN ? Key::kNone : Key::kQuit;
    input_.append(bytes.data(), static_cast<std::size_t>(count));
  }
}

}  // namespace jvmpulse
