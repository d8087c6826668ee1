#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "copy_scan_batch.h"
#include "copy_scan_history.h"

namespace jvmpulse {

/// How the engine looks into the garbage collector that feeds it. Both run on the workers' threads and must
/// not call back into the engine.
struct CopyScanProbes {
  std::function<std::int64_t()> waiting;  ///< Threads that wait for work now. Asked for each report.
  std::function<CopyScanLoad()> load;     ///< Asked once in 32 reports, under the engine's lock.
};

/// Tells whether the workers of a copying collection are busy or starving, as OpenJ9's scavenger does.
///
/// Each thread counts in a CopyScanWorker of its own, which reports here after 512 slots. 32 reports make a
/// batch; a closed batch becomes the current one and joins the history. Every member may be called from any
/// thread at any time, and no report is lost.
class CopyScanEngine {
 public:
  struct Progress {
    CopyScanBatch open;          ///< Reports that are in no closed batch yet.
    std::int64_t published = 0;  ///< Batches of this collection that reached the history.
    std::int64_t discarded = 0;  ///< Batches too large for the JVM's own counters, left out as it does.
  };

  explicit CopyScanEngine(CopyScanProbes probes);

  /// Starts a collection: resets, and clears the history and the counts of batches.
  void begin_cycle();
  /// Ends a collection, once its workers have drained: closes the open batch and resets. The history stays.
  void flush();
  /// Empties the open and the current batch.
  void reset();

  /// The scaling factor of the current batch; unknown while there is none.
  [[nodiscard]] std::optional<double> factor() const;
  [[nodiscard]] std::vector<CopyScanRecord> history() const;
  [[nodiscard]] Progress progress() const;

 private:
  friend class CopyScanWorker;

  // Both need the lock.
  void accept(std::span<const CopyScanBatch> reports);
  void close_batch();

  CopyScanProbes probes_;
  // Apart from the probes, which every worker reads without the lock.
  alignas(64) mutable std::mutex mutex_;
  Progress progress_;
  std::optional<double> factor_;
  CopyScanHistory history_;
};

/// One thread's counts that the engine has not seen yet. Workers share no cache line, even in an array.
///
/// A worker that finds the engine locked does not wait. From then until it drains, it holds its reports and
/// hands them over 32 at a time, so that busy workers do not fight over the lock.
class alignas(64) CopyScanWorker {
 public:
  static constexpr std::int64_t kSlotsPerReport = 512;

  /// `engine` must outlive the worker.
  explicit CopyScanWorker(CopyScanEngine& engine) : engine_(&engine) {}

  /// Counts `scanned` slots, of which `copied` led to a copy. Touches only this object until it has a report.
  void work(std::int64_t scanned, std::int64_t copied) {
    scanned_ += scanned;
    copied_ += copied;
    if (scanned_ >= kSlotsPerReport) [[unlikely]] {
      report();
    }
  }

  /// Hands over all that is left. Call it before the thread waits for work, and when it is done.
  void drain();

 private:
  void report();
  void hand_over();
  std::span<const CopyScanBatch> release_held();

  std::int64_t scanned_ = 0;
  CopyScanEngine* engine_;  // Between the counts: side by side, GCC joins their adds in a slower vector add.
  std::int64_t copied_ = 0;
  bool met_contention_ = false;
  std::size_t held_count_ = 0;
  std::array<CopyScanBatch, CopyScanHistory::kReportsPerBatch> held_;
};

}  // namespace jvmpulse
