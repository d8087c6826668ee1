#pragma once

#include <cstddef>
#include <vector>

namespace jvmpulse {

// A stretch of one JVM's history that goes into a report. Times are seconds since the Unix epoch.
struct ChartPiece {
  double length() const { return to - from; }

  double from = 0;
  double to = 0;
  std::size_t most_steps = 0;
};

// Shares a bounded number of steps among the JVMs of a report. Each gets the whole range coarsely, and the
// gravest incidents get finer pieces.
class ChartPlan {
 public:
  static constexpr std::size_t kMostFinePieces = 48;
  static constexpr std::size_t kMostFinePiecesOfOne = 12;

  explicit ChartPlan(std::size_t jvms);

  // `from` and `to` are when it was watched, within the report's range. Returns its number.
  std::size_t add_jvm(double from, double to);
  // Call it for the gravest first.
  void add_incident(std::size_t jvm, double opened, double closed);

  // The first is of the whole range.
  const std::vector<ChartPiece>& pieces_of(std::size_t jvm) const { return pieces_.at(jvm); }

 private:
  void add_fine_piece(std::vector<ChartPiece>& pieces, double from, double to);

  std::size_t coarse_steps_;
  std::size_t fine_pieces_ = 0;
  std::vector<std::vector<ChartPiece>> pieces_;
};

}  // namespace jvmpulse
