#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "sources/linux/proc/process.h"
#include "sources/linux/threads/ran_threads.h"

namespace jvmpulse::hotspot {

// What the kernel knows of a JVM's threads.
class KernelThreads {
 public:
  virtual ~KernelThreads() = default;

  // The number in procfs of the thread that the JVM, in its own pid namespace, calls `own_tid`.
  virtual std::optional<int> tid_of(int own_tid) = 0;
  // Up to 15 bytes. Empty if it has ended.
  virtual std::string name_of(int tid) = 0;
  virtual bool is_asleep(int tid) = 0;
  // Since the last call.
  virtual RanThreads::Tids take_those_that_ran() { return std::nullopt; }
};

class ProcfsThreads : public KernelThreads {
 public:
  explicit ProcfsThreads(std::shared_ptr<const Process> process,
                         std::shared_ptr<RanThreads> ran = std::make_shared<RanThreads>())
      : process_(std::move(process)), ran_(std::move(ran)) {}

  // Threads are listed at most once between two calls of this.
  void begin_tick() { is_listed_ = false; }
  std::optional<int> tid_of(int own_tid) override;
  std::string name_of(int tid) override;
  bool is_asleep(int tid) override;
  RanThreads::Tids take_those_that_ran() override { return ran_->take(); }

 private:
  void list();
  std::optional<int> own_tid_of(int tid) const;

  std::shared_ptr<const Process> process_;
  std::shared_ptr<RanThreads> ran_;
  std::unordered_map<int, int> tids_;  // by own_tid
  bool is_listed_ = false;
};

}  // namespace jvmpulse::hotspot
