#pragma once

#include <jvmpulse/copy_scan.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "heap.h"

/// Copies all that a root reaches into another heap, on several threads, and tells the engine about it.
class Scavenger {
 public:
  explicit Scavenger(int threads) : threads_(threads) {}

  /// Returns the root's copy.
  Object* collect(Object* root, Heap& to) {
    engine_.begin_cycle();
    Packet roots;
    evacuate(root, to, roots);
    share(std::move(roots));
    {
      std::vector<std::jthread> team;
      team.reserve(static_cast<std::size_t>(threads_));
      for (int i = 0; i < threads_; ++i) team.emplace_back([&] { run_worker(to); });
    }
    engine_.flush();
    return root;
  }

  [[nodiscard]] const jvmpulse::CopyScanEngine& engine() const { return engine_; }

 private:
  using Packet = std::vector<Object*>;  // Copies whose slots still point into the old heap.

  void run_worker(Heap& to) {
    jvmpulse::CopyScanWorker worker(engine_);
    for (Packet packet = take(); !packet.empty(); packet = take()) {
      while (!packet.empty()) {
        const Object* object = packet.back();
        packet.pop_back();
        std::int64_t copied = 0;
        for (Object*& slot : object->slots) copied += evacuate(slot, to, packet) ? 1 : 0;
        worker.work(std::ssize(object->slots), copied);
        // While the queue is short, give away the older half: it leads to the larger part of the graph.
        if (packet.size() > 1 && unfinished_ < 2 * threads_) {
          const auto middle = packet.begin() + std::ssize(packet) / 2;
          share({packet.begin(), middle});
          packet.erase(packet.begin(), middle);
        }
      }
      worker.drain();
      const std::scoped_lock lock(mutex_);
      if (--unfinished_ == 0) changed_.notify_all();
    }
  }

  /// Points `slot` at the object's copy. True if this call made that copy.
  static bool evacuate(Object*& slot, Heap& to, Packet& packet) {
    Object* winner = slot->copy;
    if (winner == nullptr) {
      Object* copy = to.allocate(slot->slots.size());
      std::copy(slot->slots.begin(), slot->slots.end(), copy->slots.begin());
      if (slot->copy.compare_exchange_strong(winner, copy)) {
        packet.push_back(slot = copy);
        return true;
      }
    }
    slot = winner;
    return false;
  }

  void share(Packet packet) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(packet));
    ++unfinished_;
    changed_.notify_one();
  }

  /// Waits for a packet. An empty one means that the collection is over.
  Packet take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !queue_.empty() || unfinished_ == 0; });
    if (queue_.empty()) return {};
    Packet packet = std::move(queue_.front());
    queue_.pop_front();
    return packet;
  }

  int threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Packet> queue_;
  std::atomic<int> unfinished_{0};  // Packets that are queued or being scanned.
  jvmpulse::CopyScanEngine engine_{{
      // Threads for which there is no packet. One that only waits for a core is not starving.
      .waiting = [this] { return std::max(0, threads_ - unfinished_); },
      .load =
          [this] {
            return jvmpulse::CopyScanLoad{.now = std::chrono::steady_clock::now().time_since_epoch(),
                                          .threads = threads_};
          },
  }};
};
