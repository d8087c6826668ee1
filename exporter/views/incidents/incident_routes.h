#pragma once

#include <atomic>
#include <mutex>

#include "exporter/http/server.h"
#include "exporter/record/recorder.h"

namespace jvmpulse {

// /api/v1/incidents. Thread-safe.
class IncidentRoutes {
 public:
  static constexpr int kMostWaiting = 8;

  explicit IncidentRoutes(const Recorder& recorder) : recorder_(recorder) {}

  Route route();

 private:
  HttpResponse answer(const HttpRequest& request);
  HttpResponse list(const HttpRequest& request) const;

  const Recorder& recorder_;
  std::atomic<int> waiting_ = 0;
  std::mutex one_at_a_time_;  // to bound the memory
};

}  // namespace jvmpulse
