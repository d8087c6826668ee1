#pragma once

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>

#include <memory>
#include <string>
#include <vector>

#include "copy_scan.h"
#include "forecaster.h"

namespace jvmpulse {

/// Exports copy/scan engines and their forecasts under the exporter's own metric names, with
/// `source="native"`. Register one with a `prometheus::Exposer`, however many engines there are.
/// Every member may be called from any thread.
class CopyScanCollectable final : public prometheus::Collectable {
 public:
  explicit CopyScanCollectable(const ForecastTuning& tuning = {});
  ~CopyScanCollectable() override;

  /// Takes the collection that `engine` has just flushed; call it once for each. `target` is the label's
  /// value, in UTF-8. A target stays for as long as this object does.
  void observe(const std::string& target, const CopyScanEngine& engine);

  [[nodiscard]] std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  struct Targets;
  std::unique_ptr<Targets> targets_;
};

}  // namespace jvmpulse
