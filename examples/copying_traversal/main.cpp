// Copies a linked list and a wide tree over and over, and serves what the copy/scan engine makes of each.
// Usage: copying_traversal [HOST:PORT]

#include <jvmpulse/copy_scan_collectable.h>
#include <prometheus/exposer.h>

#include <cstdlib>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>

#include "scavenger.h"

namespace {

constexpr std::size_t kObjects = 200'000;
constexpr int kThreads = 4;

void copy_tree(Scavenger& scavenger, std::size_t width) {
  Heap from(kObjects);
  Heap to(kObjects);
  scavenger.collect(from.grow_tree(width, kObjects), to);
  if (to.size() != kObjects) throw std::logic_error("the copy is not whole");
}

[[noreturn]] void serve(const std::string& address) {
  const auto metrics = std::make_shared<jvmpulse::CopyScanCollectable>();
  prometheus::Exposer exposer(address);
  exposer.RegisterCollectable(metrics);
  std::cout << "Serving /metrics on port " << exposer.GetListeningPorts().front() << '\n' << std::flush;

  Scavenger scavenger(kThreads);
  for (;;) {
    copy_tree(scavenger, 1);
    metrics->observe("list", scavenger.engine());
    copy_tree(scavenger, 16);
    metrics->observe("tree", scavenger.engine());
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    serve(argc > 1 ? argv[1] : "127.0.0.1:10148");
  } catch (const std::exception& error) {
    std::cerr << "copying_traversal: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
