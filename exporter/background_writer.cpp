#include "exporter/background_writer.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>

namespace jvmpulse {
namespace {

bool write_whole_line(int descriptor, std::string_view line) {
  while (!line.empty()) {
    const auto written = ::write(descriptor, line.data(), line.size());
    if (written > 0) {
      line.remove_prefix(static_cast<std::size_t>(written));
    } else if (written < 0 && errno == EAGAIN) {  // whoever started us has made it non-blocking
      pollfd room{.fd = descriptor, .events = POLLOUT};
      ::poll(&room, 1, -1);
    } else if (written == 0 || errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace

struct BackgroundWriter::Queue {
  void write_to(int descriptor) {
    std::unique_lock lock(mutex);
    for (;;) {
      changed.wait(lock, [this] { return is_closed || !lines.empty(); });
      if (lines.empty()) return;
      const std::string line = std::move(lines.front());
      lines.pop_front();
      lock.unlock();
      const bool is_written = write_whole_line(descriptor, line);
      lock.lock();
      bytes -= line.size();
      last_failed = !is_written;
      if (last_failed) ++dropped;
      changed.notify_all();
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::string> lines;
  std::size_t bytes = 0;  // with the line that is being written
  std::uint64_t dropped = 0;
  bool last_failed = false;
  bool is_closed = false;
};

BackgroundWriter::BackgroundWriter(int descriptor) : queue_(std::make_shared<Queue>()) {
  std::thread([queue = queue_, descriptor] { queue->write_to(descriptor); }).detach();
}

BackgroundWriter::~BackgroundWriter() {
  const std::scoped_lock lock(queue_->mutex);
  queue_->is_closed = true;
  queue_->changed.notify_all();
}

void BackgroundWriter::write(std::string line) {
  const std::scoped_lock lock(queue_->mutex);
  if (queue_->bytes >= kMostQueuedBytes) {
    ++queue_->dropped;
    return;
  }
  queue_->bytes += line.size();
  queue_->lines.push_back(std::move(line));
  queue_->changed.notify_all();
}

void BackgroundWriter::wait_until_idle(std::chrono::nanoseconds timeout) const {
  std::unique_lock lock(queue_->mutex);
  queue_->changed.wait_for(lock, timeout, [this] { return queue_->bytes == 0; });
}

bool BackgroundWriter::has_caught_up() const {
  const std::scoped_lock lock(queue_->mutex);
  return queue_->bytes == 0 && !queue_->last_failed;
}

std::uint64_t BackgroundWriter::dropped() const {
  const std::scoped_lock lock(queue_->mutex);
  return queue_->dropped;
}

}  // namespace jvmpulse
