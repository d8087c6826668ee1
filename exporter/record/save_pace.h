#pragma once

#include <array>
#include <map>
#include <optional>

#include "model/figures.h"

namespace jvmpulse {

// When one life's history and state go to the disk. Each commit costs some 40 KiB of writes, so a quiet JVM
// is saved every few minutes. One that is in trouble, or that grows, is saved every few seconds, since that
// is what a SIGKILL must not lose.
class SavePace {
 public:
  enum class Due { kNothing, kHistory, kAll };

  struct Circumstances {
    bool has_news = false;             // of an incident that opened, changed or ended
    Severity worst = Severity::kInfo;  // of its findings
    bool is_tick_full = false;         // other lives have saved so much that only news cannot wait
  };

  // At each sample.
  Due at(Nanos now, const Figures& figures, Circumstances circumstances);
  void make_due() { is_forced_ = true; }

 private:
  void note_growth(const Figures& figures);
  void note_advice(const SizingFigures& sizing);

  std::optional<Nanos> first_at_;
  Nanos saved_at_{};
  Nanos all_saved_at_{};
  std::optional<Nanos> news_at_;
  bool is_forced_ = true;
  bool has_moved_ = false;
  // The highest that counted as growth, so that a sawtooth counts only once.
  std::map<Resource, double> highest_use_;
  double highest_heap_after_ = 0;
  double highest_resident_ = 0;
  std::array<std::optional<double>, 4> advice_;
};

}  // namespace jvmpulse
