#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace jvmpulse {

/// Where steady growth leads.
struct Exhaustion {
  double seconds = 0;  ///< Until the limit is reached.
  double growth_per_second = 0;
  double window_seconds = 0;  ///< Over which the growth was seen.
};

/// Tells a leak from bursts, steps and sawteeth, in anything that has a limit. Times are seconds on one
/// clock, and sizes are in one unit.
///
/// A leak raises the floor of a series steadily. So a line is fitted to the lowest size in each fifth of a
/// window that ends at the newest point, for windows from seconds to the whole history. Any later size well
/// below the line refutes it.
class GrowthTrend {
 public:
  struct Point {
    double time = 0;
    double size = 0;

    template <typename Archive>
    void keep(Archive& archive) {
      archive(time, size);
    }
  };

  struct Line {
    Point end;         ///< On the line, at the end of its window.
    double slope = 0;  ///< Above 0.
    double span = 0;   ///< The length of its window.

    [[nodiscard]] double size_at(double time) const { return end.size + slope * (time - end.time); }
    [[nodiscard]] double rise() const { return slope * span; }

    template <typename Archive>
    void keep(Archive& archive) {
      archive(end, slope, span);
    }
  };

  /// What a line must show to be believed.
  struct Evidence {
    double least_span = 20;
    /// Of the room that is left. At 0.4, a steady leak is known when 29% of its time is gone.
    double least_rise_of_room = 0.4;
    /// So that a wobble just under the limit is no leak.
    double least_rise_of_limit = 0.03;
    double least_slope = 0;
    /// The least slope of the window's later half, as a share of the earlier half's: warming up slows down.
    double least_pace_kept = 0.8;
  };

  static constexpr std::size_t kMaxPoints = 256;

  /// A point that is no later than the previous one takes its time.
  void observe(Point point);

  /// Looks for a line that leads to `limit`. Without one, an earlier line stands until it is refuted.
  void fit(double limit, const Evidence& evidence);

  /// The growth, if it is clear and points have not ceased by `now`.
  [[nodiscard]] std::optional<Line> growth(double now) const;

  /// When, from `now`, that growth reaches `limit`.
  [[nodiscard]] std::optional<Exhaustion> exhaustion(double limit, double now) const;

  /// Corrects the history, and drops the line: of the growth after `since`, `per_second` has proved to be
  /// garbage. No point is lowered below `floor`.
  void discount(double since, double per_second, double floor);

  /// Lists its state, for an archive that saves or restores it.
  template <typename Archive>
  void keep(Archive& archive) {
    archive(points_, line_);
    archive.require(points_.size() <= kMaxPoints && (!line_ || !points_.empty()));
  }

 private:
  void forget_one();

  std::vector<Point> points_;  // Oldest first, and the sparser the older.
  std::optional<Line> line_;
};

}  // namespace jvmpulse
