#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "collectors/stacks/crowds.h"
#include "engines/durations.h"

namespace jvmpulse {

// Follows the carriers of virtual threads from dump to dump.
class PinWatch {
 public:
  std::optional<PinnedCarriers> update(const VirtualThreads& threads, std::span<const SeenCrowd> crowds,
                                       Nanos at);

 private:
  int dumps_ = 0;
  Nanos since_{};
  std::optional<Nanos> all_since_;
};

// Tells virtual threads that are stuck on one backend from as many that each wait for it briefly.
//
// Ids rise, so those that were there 10 s ago are known by theirs, even in a sample. That they have stayed is
// not enough, since a worker may call again and again. The pile must also have grown, or the carriers must
// have used too little CPU time to have woken them.
class PileWatch {
 public:
  // In a process that `has_no_clients`, every socket leads to a backend, even if its address is not known.
  std::optional<VirtualPile> update(std::span<const SeenCrowd> crowds, bool has_no_clients,
                                    double carrier_cpu_seconds, Nanos at);

 private:
  struct Baseline {
    Nanos at{};
    int threads = 0;
    std::int64_t newest_id = 0;
    double carrier_cpu_seconds = 0;
  };
  enum class Verdict { kTooEarly, kMoving, kStuck };

  void judge(const SeenCrowd& pile, const Baseline& now);

  std::string place_;
  bool has_watched_ = false;
  std::optional<Baseline> baseline_;
  Verdict verdict_ = Verdict::kTooEarly;
  Nanos stayed_since_{};
  std::optional<Nanos> grew_at_;
};

}  // namespace jvmpulse
