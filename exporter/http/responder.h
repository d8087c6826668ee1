#pragma once

#include <atomic>
#include <vector>

#include "exporter/http/security.h"
#include "exporter/http/server.h"

struct mg_connection;

namespace jvmpulse {

// Turns one request that civetweb has parsed into one response. Thread-safe.
class Responder {
 public:
  // An open connection holds a worker, so only this many may stay open between requests.
  static constexpr int kMaxKeptAlive = 12;

  Responder(std::vector<Route> routes, WebSecurity& security)
      : routes_(std::move(routes)), security_(security) {}

  // Returns the status that it sent.
  int answer(mg_connection* connection);
  void on_close(const mg_connection* connection);

 private:
  HttpResponse route(const mg_connection* connection);
  bool keep_alive(mg_connection* connection);

  std::vector<Route> routes_;
  WebSecurity& security_;
  std::atomic<int> kept_alive_ = 0;
};

}  // namespace jvmpulse
