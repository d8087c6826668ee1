#include "collectors/stops/request_judge.h"

#include <algorithm>
#include <map>
#include <set>

namespace jvmpulse {
namespace {

using WaitState = WaitingRequest::State;

constexpr int kFewestWaiting = 8;
// A little under 10 s, so that the jitter of ticks does not decide.
constexpr Nanos kLongWait = std::chrono::milliseconds(9500);
constexpr Nanos kEver = Nanos::max();

// Those that began to wait after `after`, and by `until`.
int count_waiting(const ConnectionScan& scan, WaitState state, Nanos after = Nanos::min(),
                  Nanos until = kEver) {
  return static_cast<int>(std::ranges::count_if(scan.waiting, [&](const WaitingRequest& request) {
    return request.state == state && request.since > after && request.since <= until;
  }));
}

int count_opened(const Peer& peer, bool only_silent, Nanos after = Nanos::min(), Nanos until = kEver) {
  return static_cast<int>(std::ranges::count_if(peer.connections, [&](const OutgoingConnection& connection) {
    return (connection.silent || !only_silent) && connection.opened_at > after &&
           connection.opened_at <= until;
  }));
}

// A large server always has a few clients that have left a long poll, or that it throttles.
bool are_many(int waiting, const ConnectionScan& scan, double least_share) {
  return waiting >= kFewestWaiting && waiting >= least_share * static_cast<double>(scan.clients_since.size());
}

bool are_many_abandoned(int abandoned, const ConnectionScan& scan) { return are_many(abandoned, scan, 0.1); }

// A pool is filled in one go. A pile has gained at least `least` in each of the last three periods, and more
// than the server has gained clients: a proxy of long polls has a connection for each of them.
bool keeps_growing(const Peer& peer, const ConnectionScan& scan, bool only_silent, Nanos period, int least) {
  for (int back = 0; back < 3; ++back) {
    const Nanos until = scan.at - back * period;
    if (count_opened(peer, only_silent, std::max(until - period, scan.first_at), until) < least) return false;
  }
  const Nanos lately = std::max(scan.at - std::chrono::minutes(1), scan.first_at);
  const auto clients = std::ranges::count_if(scan.clients_since, [&](Nanos since) { return since > lately; });
  return 2 * count_opened(peer, only_silent, lately) >= 3 * static_cast<int>(clients);
}

// The peer that a server has been calling in vain since its clients began to wait.
const Peer* peer_behind(const ConnectionScan& scan) {
  if (scan.waiting.empty()) return nullptr;
  const Nanos began =
      std::ranges::min(scan.waiting, {}, &WaitingRequest::since).since - std::chrono::seconds(30);
  const Nanos long_ago = scan.at - std::chrono::seconds(5);
  const auto peer = std::ranges::find_if(scan.peers, [&](const Peer& each) {
    const Nanos watched = std::max(began, scan.first_at);  // what was there before may be an idle pool
    return (count_opened(each, true, began, long_ago) >= kFewestWaiting &&
            count_opened(each, true, watched) > 0) ||
           count_opened(each, false, watched, long_ago) >= 4 * kFewestWaiting;
  });
  return peer == scan.peers.end() ? nullptr : &*peer;
}

RequestFigures figures_of(const ConnectionScan& scan) {
  RequestFigures figures{.unread = count_waiting(scan, WaitState::kUnread),
                         .abandoned = count_waiting(scan, WaitState::kAbandoned),
                         .is_sample = scan.is_sample};
  std::map<int, int> by_port;
  for (const WaitingRequest& request : scan.waiting) {
    ++by_port[request.port];
    figures.longest_seconds = std::max(figures.longest_seconds, to_seconds(scan.at - request.since));
  }
  const auto most = std::ranges::max_element(by_port, {}, [](const auto& port) { return port.second; });
  if (most != by_port.end()) figures.port = most->first;
  return figures;
}

void count_held_back(const ConnectionScan& scan, RequestFigures& figures) {
  figures.unread += static_cast<int>(scan.held_back.size());
  const WaitingRequest& oldest = *std::ranges::min_element(scan.held_back, {}, &WaitingRequest::since);
  figures.longest_seconds = std::max(figures.longest_seconds, to_seconds(scan.at - oldest.since));
  if (scan.waiting.empty()) figures.port = oldest.port;
}

}  // namespace

RequestFigures RequestJudge::judge(const ConnectionScan& scan) {
  if (first_at_ != scan.first_at) *this = {};
  first_at_ = scan.first_at;
  if (scan.taken_up > 0) taken_up_at_ = scan.at;
  if (scan.served > 0) served_at_ = scan.at;

  RequestFigures figures = figures_of(scan);
  const Peer* peer = peer_that_piles_up(scan);
  figures.stalled = count_stalled(scan);
  const Verdict by_held_back = judge_held_back(scan);
  const Verdict by_unread = judge_unread(scan, figures);
  figures.may_await_batch = by_unread == Verdict::kTooEarly;
  figures.verdict = std::max({judge_abandoned(scan), by_unread, by_held_back});
  if (by_held_back != Verdict::kAnswered) count_held_back(scan, figures);
  if (peer) figures.verdict = Verdict::kUnanswered;
  if (figures.verdict == Verdict::kUnanswered) {
    if (!peer) peer = peer_behind(scan);
    if (peer) figures.peer = {peer->address, count_opened(*peer, false), count_opened(*peer, true)};
    if (subject_.empty()) subject_ = peer ? peer->address : "port " + std::to_string(figures.port);
    figures.subject = subject_;
  } else {
    subject_.clear();
  }

  // One scan shows nothing. Later ones settle it at once, unless something may be piling up.
  constexpr std::chrono::seconds kLongestDoubt{20};
  const bool gets_on = taken_up_at_ && figures.abandoned == 0;
  // The first seconds of an outage may have too few failures to show.
  const bool has_just_begun = scan.at - scan.first_at <= std::chrono::seconds(3);
  const bool in_doubt = scan.at == scan.first_at || (has_just_begun && figures.abandoned > 0) ||
                        (scan.suspicious && !gets_on && scan.at - scan.first_at < kLongestDoubt);
  if (!has_concluded_ && in_doubt) figures.verdict = std::max(figures.verdict, Verdict::kTooEarly);
  has_concluded_ = has_concluded_ || (figures.verdict != Verdict::kTooEarly && !has_just_begun);
  return figures;
}

int RequestJudge::count_stalled(const ConnectionScan& scan) const {
  if (taken_up_at_ && scan.at - *taken_up_at_ < kLongWait) return 0;
  return count_waiting(scan, WaitState::kUnread, Nanos::min(), scan.at - kLongWait);
}

// A few clients that all still wait may be the producers of a consumer that reads in batches.
RequestJudge::Verdict RequestJudge::judge_unread(const ConnectionScan& scan,
                                                 const RequestFigures& figures) const {
  constexpr double kLongestBatchSeconds = 44.5;
  if (!are_many(figures.stalled, scan, 0.02)) return Verdict::kAnswered;
  const bool may_be_batch = figures.unread < 4 * kFewestWaiting && figures.abandoned == 0 &&
                            figures.longest_seconds < kLongestBatchSeconds;
  return may_be_batch ? Verdict::kTooEarly : Verdict::kUnanswered;
}

// Back pressure holds the same senders back, or lets them go on in turn. An outage gathers ever more.
RequestJudge::Verdict RequestJudge::judge_held_back(const ConnectionScan& scan) const {
  constexpr std::chrono::seconds kPeriod{10};
  if (!are_many(static_cast<int>(scan.held_back.size()), scan, 0.1)) return Verdict::kAnswered;
  const Nanos began = std::max(scan.first_at, taken_up_at_.value_or(Nanos::min()));
  std::set<std::int64_t> periods;  // back from now, in which one began to wait
  std::set<Nanos> times;
  for (const WaitingRequest& request : scan.held_back) {
    if (request.since <= began) continue;
    periods.insert((scan.at - request.since) / kPeriod);
    times.insert(request.since);
  }
  if (periods.size() >= 4) return Verdict::kUnanswered;
  const bool is_one_wave = times.empty() || *times.rbegin() - *times.begin() < kPeriod;
  return is_one_wave ? Verdict::kAnswered : Verdict::kTooEarly;
}

RequestJudge::Verdict RequestJudge::judge_abandoned(const ConnectionScan& scan) {
  const int arrivals = count_waiting(scan, WaitState::kAbandoned, std::max(newest_abandoned_, scan.first_at));
  for (const WaitingRequest& request : scan.waiting) {
    if (request.state == WaitState::kAbandoned)
      newest_abandoned_ = std::max(newest_abandoned_, request.since);
  }
  // Only those of the last minute count, since some servers leak one now and then and keep it for ever.
  const Nanos lately = scan.at - std::chrono::minutes(1);
  const int recent = count_waiting(scan, WaitState::kAbandoned, std::max(lately, scan.first_at));
  const bool piles_up = are_many_abandoned(recent, scan);
  served_since_pile_ =
      piles_up ? 0 : std::clamp(served_since_pile_ + scan.served - arrivals, 0, kFewestWaiting);
  const bool serves_again = served_since_pile_ >= kFewestWaiting / 2;

  // An outage lasts when a load balancer stops sending requests, until the pile is gone or others are served.
  const int all = count_waiting(scan, WaitState::kAbandoned);
  if (pile_is_outage_) {
    pile_is_outage_ = are_many_abandoned(all, scan) && !serves_again;
    if (pile_is_outage_) return Verdict::kUnanswered;
    piling_since_.reset();
  }
  const int inherited = count_waiting(scan, WaitState::kAbandoned, Nanos::min(), scan.first_at);
  const bool was_dead_before = !has_concluded_ && !serves_again && inherited >= 4 * kFewestWaiting &&
                               are_many_abandoned(inherited, scan);
  Verdict verdict = Verdict::kAnswered;
  if (piles_up) {
    verdict = judge_new_pile(scan, arrivals);
  } else {
    piling_since_.reset();
  }
  if (was_dead_before) {
    verdict = scan.at - scan.first_at >= kLongWait ? Verdict::kUnanswered : Verdict::kTooEarly;
  }
  pile_is_outage_ = verdict == Verdict::kUnanswered;
  return verdict;
}

// Clients that all leave at once may have left long polls, which the server ends in its own time.
RequestJudge::Verdict RequestJudge::judge_new_pile(const ConnectionScan& scan, int arrivals) {
  constexpr std::chrono::milliseconds kOneWave{3500};
  constexpr std::chrono::seconds kLongestPoll{35};
  if (!piling_since_) {
    piling_since_ = scan.at;
    late_arrivals_ = 0;
  }
  const Nanos age = scan.at - *piling_since_;
  if (age < kOneWave) return Verdict::kAnswered;
  late_arrivals_ += arrivals;
  const bool keeps_coming = age >= kLongWait && late_arrivals_ >= kFewestWaiting;
  return keeps_coming || age >= kLongestPoll ? Verdict::kUnanswered : Verdict::kTooEarly;
}

const Peer* RequestJudge::peer_that_piles_up(const ConnectionScan& scan) const {
  constexpr std::chrono::seconds kPeriod{5};
  const bool clients_leave = served_at_ && scan.at - *served_at_ < kPeriod;
  const auto peer = std::ranges::find_if(scan.peers, [&](const Peer& each) {
    if (count_opened(each, true) >= 4 * kFewestWaiting && keeps_growing(each, scan, true, kPeriod, 2)) {
      return true;
    }
    // A peer that greets before it hangs, as with TLS, looks like one whose pool grows, so it takes longer.
    return clients_leave && scan.at - each.none_closed_since >= 5 * kPeriod &&
           keeps_growing(each, scan, false, 2 * kPeriod, 4 * kFewestWaiting);
  });
  return peer == scan.peers.end() ? nullptr : &*peer;
}

}  // namespace jvmpulse
