#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace jvmpulse {

/// Tells a leak from a sawtooth. Times are seconds on one clock, and sizes are in one unit.
///
/// The heap after any collection is an upper bound of the live data, and a close one only once old objects
/// were collected too. So a line is fitted only then, to the lowest size in each fifth of a window that ends
/// there: garbage that was freed breaks the line. Any later size well below it refutes it.
class HeapTrend {
 public:
  struct Point {
    double time = 0;
    double size = 0;
  };

  struct Line {
    Point end;         ///< On the line, at the end of its window.
    double slope = 0;  ///< Above 0.
    double span = 0;   ///< The length of its window.

    [[nodiscard]] double size_at(double time) const { return end.size + slope * (time - end.time); }
    [[nodiscard]] double rise() const { return slope * span; }
  };

  static constexpr std::size_t kMaxPoints = 256;

  /// The heap after a collection. A point that is no later than the previous one takes its time.
  void observe(Point point);

  /// Old objects have been collected up to the newest point, in a heap that may grow to `limit`.
  void note_old_collection(double limit);

  /// The growth, if it is clear and collections have not ceased by `now`.
  [[nodiscard]] std::optional<Line> growth(double now) const;

 private:
  void forget_one();

  std::vector<Point> points_;  // Oldest first, and the sparser the older.
  std::optional<Line> line_;
};

}  // namespace jvmpulse
