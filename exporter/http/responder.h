#pragma once

#include <mutex>
#include <vector>

#include "exporter/http/bodies_in_flight.h"
#include "exporter/http/security.h"
#include "exporter/http/server.h"

struct mg_connection;

namespace jvmpulse {

// Turns one request that civetweb has parsed into one response. Thread-safe.
class Responder {
 public:
  Responder(std::vector<Route> routes, WebSecurity& security, bool shares_code);

  // Returns the status that it sent.
  int answer(mg_connection* connection);

 private:
  struct Reply;
  Reply reply_to(const mg_connection* connection);

  std::vector<Route> routes_;
  WebSecurity& security_;
  bool shares_code_;
  BodiesInFlight bodies_;
  std::mutex one_page_at_a_time_;
};

}  // namespace jvmpulse
