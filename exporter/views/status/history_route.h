#pragma once

#include <cstddef>

#include "exporter/http/request_quota.h"
#include "exporter/http/server.h"
#include "exporter/record/record_reader.h"

namespace jvmpulse {

// /api/v1/history: one target's charts from the record. It is public, so it says nothing of findings.
// Thread-safe.
class HistoryRoute {
 public:
  static constexpr std::size_t kMostSteps = 1000;
  static constexpr std::size_t kMostExits = 500;
  static constexpr int kMostAtOnce = 2;

  explicit HistoryRoute(const RecordReader& record) : record_(record) {}

  Route route();
  HttpResponse answer(const HttpRequest& request, Seconds now);

 private:
  const RecordReader& record_;
  RequestQuota quota_{kMostAtOnce};
};

}  // namespace jvmpulse
