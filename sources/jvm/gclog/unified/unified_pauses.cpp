#include "sources/jvm/gclog/unified/unified_pauses.h"

#include <utility>

namespace jvmpulse {

bool UnifiedPauses::can_enclose(const Mark& outer, const Mark& inner, const GcLogBatch& out) {
  if (outer.id > inner.id || out.info.collector == GcKind::kG1) return false;
  if (outer.kind == PauseKind::kYoung) return inner.kind == PauseKind::kFull && inner.id - outer.id <= 1;
  return outer.kind == PauseKind::kRemark && inner.kind == PauseKind::kYoung;
}

void UnifiedPauses::start(std::int64_t id, PauseKind kind, GcLogBatch& out) {
  const Mark mark{id, kind};
  if (open_ && !outer_ && can_enclose(*open_, mark, out)) {
    outer_ = open_;
  } else {
    if (open_) lose(out);
    release(out);
    last_.reset();  // A pause that had ended before this one started is not inside it.
  }
  open_ = mark;
}

void UnifiedPauses::end(std::int64_t id, GcPause&& pause, GcLogBatch& out) {
  const Mark mark{id, pause.kind};
  if (open_ && open_->id != id) lose(out);
  // Without start lines, an ordinary young pause can also come just before a remark; its cause tells them
  // apart.
  const bool encloses = last_ && !pause.follows_restart && can_enclose(mark, *last_, out) &&
                        pause.duration >= last_duration_ &&
                        (pause.kind == PauseKind::kYoung || (held_ && held_->cause == "CMS Final Remark"));
  open_ = std::exchange(outer_, std::nullopt);
  last_ = mark;
  last_duration_ = pause.duration;
  if (!encloses) {
    release(out);
  } else if (!held_) {
    return;  // The inner pause is out already and stands for both.
  } else if (held_->kind == PauseKind::kFull) {
    pause.kind = PauseKind::kFull;
    pause.heap_includes_old = true;
    pause.follows_restart = held_->follows_restart;
    pause.promoted_bytes.reset();
    pause.copied_bytes.reset();
  }
  held_ = std::move(pause);
}

void UnifiedPauses::add_cpu(std::int64_t id, std::optional<Seconds> user, std::optional<Seconds> system,
                            GcLogBatch& out) {
  if (!held_ || !last_ || last_->id != id) return;
  held_->user_cpu = user;
  held_->system_cpu = system;
  settle(out);
}

void UnifiedPauses::lose(GcLogBatch& out) {
  ++out.losses.unreadable_records;
  open_.reset();
  outer_.reset();
}

void UnifiedPauses::settle(GcLogBatch& out) {
  if (!open_) release(out);
}

void UnifiedPauses::finish(GcLogBatch& out) {
  if (open_) lose(out);
  release(out);
  last_.reset();
}

void UnifiedPauses::release(GcLogBatch& out) {
  if (held_) out.pauses.emplace_back(std::move(*held_)).run = out.info.run;
  held_.reset();
}

}  // namespace jvmpulse
