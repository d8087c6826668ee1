#include "sources/linux/proc/machine_source.h"

#include <algorithm>

namespace jvmpulse {

Result<MachineReading> MachineSource::read() {
  const auto text = files_.read(host_->procfs, "stat");
  if (!text) return Problem{Reason::kReadError, text.problem().detail};
  const auto stat = parse_machine_stat(*text);
  if (!stat) return Problem{Reason::kMalformed, host_->procfs.path_of("stat") + ": no readable cpu lines"};
  MachineReading reading{.at = host_->now(), .cpu = *stat};
  advance(reading);
  reading.cpu = steadied_;
  if (const auto pressure = files_.read(host_->procfs, "pressure/cpu")) {
    reading.pressure = parse_pressure(*pressure);
  }
  reading.memory = read_memory();
  return reading;
}

Result<MachineMemory> MachineSource::read_memory() {
  const auto text = files_.read(host_->procfs, "meminfo");
  if (!text) return text.problem();
  if (const auto memory = parse_machine_memory(*text)) return *memory;
  return Problem{Reason::kMalformed, host_->procfs.path_of("meminfo") + ": no MemTotal and MemAvailable"};
}

void MachineSource::advance(const MachineReading& raw) {
  const auto previous = std::exchange(previous_raw_, raw);
  if (!previous) {
    steadied_ = raw.cpu;
    constexpr int kMostTimesStolen = 100;
    if (raw.cpu.steal / kMostTimesStolen > raw.cpu.busy + raw.cpu.idle) steadied_.steal = {};
    return;
  }
  constexpr std::chrono::nanoseconds kNone{};
  // Steal is booked when the CPU next runs, so a step may well be a few seconds late.
  constexpr std::chrono::seconds kLateBooking{5};
  const auto most_steal = raw.cpu.online_cpus * (raw.at - previous->at + kLateBooking);
  const auto steal = raw.cpu.steal - previous->cpu.steal;
  steadied_.steal += steal > kNone && steal <= most_steal ? steal : kNone;
  steadied_.busy += std::max(kNone, raw.cpu.busy - previous->cpu.busy);
  steadied_.idle += std::max(kNone, raw.cpu.idle - previous->cpu.idle);
  steadied_.online_cpus = raw.cpu.online_cpus;
}

}  // namespace jvmpulse
