#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "base/clock.h"
#include "base/directory.h"
#include "sources/linux/proc/confinement.h"
#include "sources/linux/proc/machine_kills.h"

namespace jvmpulse {

// The machine as jvmpulse was told to see it. Every source shares one, from any thread.
struct Host {
  static Result<std::shared_ptr<const Host>> open(const std::string& procfs_path,
                                                  const std::string& sysfs_path,
                                                  MonotonicClock clock = steady_now,
                                                  const std::string& logs_path = "/var/log");

  Directory procfs;
  std::string sysfs_path;
  std::string logs_path;  // holds the node's containers/ and pods/
  // Whether procfs numbers processes as our own system calls do, so that their CPU clocks can be read.
  bool own_pid_namespace = false;
  MonotonicClock now;
  // How many more descriptors the sources of all targets together may keep open for speed.
  std::shared_ptr<std::atomic<int>> spare_descriptors;
  // How many can be watched while descriptors remain for connections.
  std::size_t most_processes = 0;
  Confinement confinement;
  // How many more bytes the profiles of all targets together may lock for their samples.
  std::shared_ptr<std::atomic<std::int64_t>> spare_ring_bytes =
      std::make_shared<std::atomic<std::int64_t>>(std::int64_t{16} << 20);
  std::shared_ptr<MachineKills> kills = std::make_shared<MachineKills>();
};

}  // namespace jvmpulse
