#pragma once

#include <optional>

#include "engines/durations.h"
#include "model/stop_figures.h"
#include "sources/linux/sockets/connection_scan.h"

namespace jvmpulse {

// Whether a server answers its requests, from its sockets alone. It does not if any of these holds:
// - many requests have lain unread for 10 s, and it has taken up none that waited;
// - large requests have kept piling up for 30 s, and it has taken up none;
// - clients keep giving up, and it keeps their connections;
// - it keeps opening connections to one peer, which outlast the clients that they were opened for.
class RequestJudge {
 public:
  // Call once for each scan.
  RequestFigures judge(const ConnectionScan& scan);

 private:
  using Verdict = RequestFigures::Verdict;

  int count_stalled(const ConnectionScan& scan) const;
  Verdict judge_unread(const ConnectionScan& scan, const RequestFigures& figures) const;
  Verdict judge_held_back(const ConnectionScan& scan) const;
  Verdict judge_abandoned(const ConnectionScan& scan);
  Verdict judge_new_pile(const ConnectionScan& scan, int arrivals);
  const Peer* peer_that_piles_up(const ConnectionScan& scan) const;

  std::optional<Nanos> first_at_;
  std::string subject_;
  bool has_concluded_ = false;
  std::optional<Nanos> taken_up_at_;
  std::optional<Nanos> served_at_;

  Nanos newest_abandoned_{};
  std::optional<Nanos> piling_since_;
  int late_arrivals_ = 0;  // abandoned since the pile was some seconds old
  bool pile_is_outage_ = false;
  int served_since_pile_ = 0;  // less those abandoned meanwhile
};

}  // namespace jvmpulse
