#include "exporter/views/report/chart_plan.h"

#include <algorithm>

namespace jvmpulse {

ChartPlan::ChartPlan(std::size_t jvms)
    : coarse_steps_(std::clamp<std::size_t>(15'000 / std::max<std::size_t>(jvms, 1), 60, 1500)) {}

std::size_t ChartPlan::add_jvm(double from, double to) {
  pieces_.push_back({{from, to, coarse_steps_}});
  return pieces_.size() - 1;
}

// All of it with what led there, and then its first minutes.
void ChartPlan::add_incident(std::size_t jvm, double opened, double closed) {
  constexpr double kLeadSeconds = 600;
  constexpr double kTrailSeconds = 150;
  const double length = closed - opened;
  add_fine_piece(pieces_.at(jvm), opened - std::max(kLeadSeconds, length),
                 closed + std::max(kTrailSeconds, length / 4));
  add_fine_piece(pieces_.at(jvm), opened - kLeadSeconds, opened + kTrailSeconds);
}

void ChartPlan::add_fine_piece(std::vector<ChartPiece>& pieces, double from, double to) {
  constexpr std::size_t kFineSteps = 200;
  const ChartPiece wanted{std::max(from, pieces.front().from), std::min(to, pieces.front().to), kFineSteps};
  const auto step_of = [](const ChartPiece& piece) {
    return piece.length() / static_cast<double>(piece.most_steps);
  };
  const auto shows_it_well = [&](const ChartPiece& known) {
    const double shared = std::min(known.to, wanted.to) - std::max(known.from, wanted.from);
    return shared >= 0.9 * wanted.length() && step_of(known) <= 2 * step_of(wanted);
  };
  if (wanted.length() <= 0 || fine_pieces_ == kMostFinePieces || pieces.size() > kMostFinePiecesOfOne ||
      std::ranges::any_of(pieces, shows_it_well)) {
    return;
  }
  pieces.push_back(wanted);
  ++fine_pieces_;
}

}  // namespace jvmpulse
