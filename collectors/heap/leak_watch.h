#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "collectors/heap/traced_series.h"
#include "model/leak_figures.h"

namespace jvmpulse {

struct ReachableHeap;

// Tells from one JVM's traces whether its heap leaks, how fast, and through which holders.
//
// The whole heap is followed, and each large holder too: a cache that comes and goes hides a leak in the
// whole, and a leak that is spread over many holders shows in none. Once a leak is found, it stands until a
// trace shows that its growth has ceased.
class LeakWatch {
 public:
  // `time` is monotonic seconds, and `limit` the most that live data can fill. While a program starts, and
  // `loads_classes`, its heap grows all over.
  void add(const ReachableHeap& heap, double time, double limit, bool loads_classes);
  void describe(LeakFigures& figures, double now) const;
  // When the leak that stands began.
  std::optional<double> since() const;

  void keep(StateArchive& archive);

 private:
  struct Leak {
    std::string holder;  // whose series shows it; empty for the whole heap's
    double since = 0;
    double bytes_per_second = 0;

    void keep(StateArchive& archive) { archive(holder, since, bytes_per_second); }
  };

  void follow_holders(const ReachableHeap& heap, double time, double room, double limit);
  const TracedSeries* series_of(const Leak& leak) const;
  std::optional<Leak> leak_of_a_holder(double room, double limit) const;
  void judge(double room, double limit);
  void measure_rises(double limit);
  void name_holders(const ReachableHeap& heap, double limit);

  TracedSeries whole_;
  std::map<std::string, TracedSeries> holders_;
  double started_until_ = 0;  // classes were being loaded
  std::optional<Leak> leak_;
  bool has_doubted_fall_ = false;
  std::optional<double> recent_rise_;
  double fastest_rise_ = 0;
  std::vector<GrowingHolder> growing_;
  std::string suspect_;
};

}  // namespace jvmpulse
