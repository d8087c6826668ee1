#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace jvmpulse {

// Connections that the kernel has established and the process has not yet accepted.
struct AcceptQueue {
  int port = 0;
  int connections = 0;
};

// A client's connection that two scans in a row have found in the same bad state.
struct WaitingRequest {
  enum class State : std::uint8_t {
    kUnread,     // the client waits, and the server has not accepted it or read what it sent
    kAbandoned,  // the client has closed or reset it, and the server has neither answered nor closed it
  };

  State state = State::kUnread;
  int port = 0;
  std::chrono::nanoseconds since{};
};

struct OutgoingConnection {
  std::chrono::nanoseconds opened_at{};
  bool silent = false;  // the peer has never sent a byte on it
};

struct Peer {
  std::string address;  // such as "10.0.0.7:5432"
  std::vector<OutgoingConnection> connections;
  std::chrono::nanoseconds none_closed_since{};
};

// A server's TCP connections. A time is that of the first scan that saw the thing, so what was there before
// jvmpulse came dates from `first_at`.
struct ConnectionScan {
  std::chrono::nanoseconds at{};
  std::chrono::nanoseconds first_at{};
  std::vector<std::chrono::nanoseconds> clients_since;  // of each client that is still there
  std::vector<WaitingRequest> waiting;
  std::vector<WaitingRequest> held_back;  // unread too, but larger than an ordinary request
  // Since the scan before.
  int taken_up = 0;  // requests that had been waiting, and were accepted or read
  int served = 0;    // connections that the server closed and the client had not abandoned; at least

  std::vector<Peer> peers;  // those with several connections, the one with most first
  bool suspicious = false;  // something may be piling up, so the next scan comes soon
  bool is_sample = false;   // of a process with very many descriptors
};

}  // namespace jvmpulse
