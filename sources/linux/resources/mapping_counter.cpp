#include "sources/linux/resources/mapping_counter.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "sources/linux/proc/process_files.h"
#include "sources/linux/resources/resource_parsers.h"

namespace jvmpulse {
namespace {

class MapsLineCount final : public Task {
 public:
  MapsLineCount(File maps, std::chrono::nanoseconds at, std::shared_ptr<LatestResult<double>> result)
      : maps_(std::move(maps)), at_(at), result_(std::move(result)) {}

  NextStep step(const StepBudget& budget) override {
    while (read_piece()) {
      if (budget.is_spent()) return NextStep::in_turn();
    }
    return NextStep::none();
  }

  // False once the result is posted.
  bool read_piece() {
    constexpr std::uint64_t kMostBytes = std::uint64_t{512} << 20;
    std::array<char, 4096> buffer;
    const auto piece = maps_.read_at(offset_, buffer);
    if (!piece) return post(piece.problem());
    if (offset_ > kMostBytes) return post(Problem{Reason::kTooLarge, maps_.path() + ": larger than 512 MiB"});
    if (piece->empty() && lines_ == 0) return post(Problem{Reason::kMalformed, maps_.path() + ": empty"});
    if (piece->empty()) return post(lines_);
    offset_ += piece->size();
    lines_ += static_cast<double>(std::ranges::count(*piece, '\n'));
    return true;
  }

 private:
  bool post(Result<double> lines) {
    result_->post({.value = std::move(lines), .at = at_});
    return false;
  }

  File maps_;
  std::chrono::nanoseconds at_;
  std::shared_ptr<LatestResult<double>> result_;
  std::uint64_t offset_ = 0;
  double lines_ = 0;
};

Result<double> read_max_map_count(const Directory& procfs) {
  const std::string name = "sys/vm/max_map_count";
  const auto text = procfs.read_kernel_file(name);
  if (!text) return text.problem();
  if (const auto limit = parse_amount(*text)) return *limit;
  return Problem{Reason::kMalformed, procfs.path_of(name) + ": not a number"};
}

}  // namespace

MappingCounter::MappingCounter(std::shared_ptr<const Process> process, std::shared_ptr<TaskGroup> tasks)
    : process_(std::move(process)), tasks_(std::move(tasks)) {}

Result<DatedAllowance> MappingCounter::count(std::optional<double> virtual_size,
                                             std::chrono::nanoseconds now) {
  const auto take_if_done = [&] {
    const bool has_ended = !task_.is_running();
    if (const auto lines = pending_ ? pending_->get() : nullptr) {
      take(*lines);
      pending_.reset();
    } else if (has_ended) {
      pending_.reset();
    }
  };
  take_if_done();
  const auto wait = virtual_size != size_at_start_ ? std::min(wait_, wait_if_size_moves_) : wait_;
  if (!pending_ && (!started_at_ || now - *started_at_ >= wait)) {
    started_at_ = now;
    size_at_start_ = virtual_size;
    start(now);
    take_if_done();
  }
  return newest_;
}

void MappingCounter::start(std::chrono::nanoseconds now) {
  // About 2,500 mappings and a millisecond: most JVMs have fewer.
  constexpr int kPiecesOnTheTick = 64;
  const auto limit = read_max_map_count(process_->host->procfs);
  auto maps = process_->directory.open_kernel_file("maps");
  if (!maps || !limit) {
    take({.value = maps ? limit.problem() : explain_refusal(*process_, maps.problem()), .at = now});
    return;
  }
  limit_ = *limit;
  pending_ = std::make_shared<LatestResult<double>>();
  auto count = std::make_unique<MapsLineCount>(std::move(*maps), now, pending_);
  for (int pieces = 0; !tasks_ || pieces < kPiecesOnTheTick; ++pieces) {
    if (!count->read_piece()) return;
  }
  task_ = tasks_->start(std::move(count));
}

void MappingCounter::take(const Posted<double>& lines) {
  using std::chrono::nanoseconds;
  constexpr double kShareBetweenCounts = 0.04;  // of the limit
  // The size of many JVMs moves all the time, as threads come and go.
  constexpr std::chrono::seconds kWaitForAShortList{8};
  constexpr std::chrono::duration<double, std::milli> kWaitPerMapping{0.5};

  const double count = lines.value.optional().value_or(0);
  wait_ = kLongestWait;
  if (newest_ && count > newest_->used) {
    const auto for_a_share =
        (lines.at - newest_->at) * (kShareBetweenCounts * limit_.value_or(0) / (count - newest_->used));
    if (for_a_share < wait_)
      wait_ = std::max<nanoseconds>(kShortestWait, std::chrono::round<nanoseconds>(for_a_share));
  }
  if (newest_) {
    wait_if_size_moves_ =
        std::min(2 * wait_if_size_moves_,
                 std::chrono::round<nanoseconds>(kWaitForAShortList + count * kWaitPerMapping));
  }
  newest_ = lines.value ? Result(DatedAllowance{{count, limit_}, lines.at}) : lines.value.problem();
}

}  // namespace jvmpulse
