#pragma once

#include <memory>
#include <string>
#include <vector>

#include "exporter/discovery/profile.h"

namespace jvmpulse {

// A watched process, as far as its name goes.
struct NameBearer {
  std::shared_ptr<const Process> process;
  Profile profile;
  NameRequest request;
  std::string name;  // empty until it has claimed one
  Nanos named_at{};
};

// Gives a name to each of them that has none.
void name_newcomers(const std::vector<NameBearer*>& bearers, TargetNames& names, Nanos now);

// Gives those that an earlier jvmpulse watched their names back, and keeps its other names for successors.
void resume_names(const std::vector<NameBearer*>& bearers, const std::vector<SavedName>& saved,
                  TargetNames& names);
// The latest first.
std::vector<SavedName> names_to_save(const std::vector<NameBearer*>& bearers, const TargetNames& names,
                                     Nanos now);

// For those found at jvmpulse's start. Without a record, which of several JVMs of one name had "shop" before
// and which "shop-2" cannot be known, so neither is given out, and each takes an ending that can only be its
// own.
void withdraw_shared_names(const std::vector<NameBearer*>& bearers, TargetNames& names, Nanos now);

// Passes the name of a process that has ended to the one among `living` that was started to replace it, as in
// a restart with an overlap. With none, it is kept for the next.
void bequeath_name(NameBearer& ended, const std::vector<NameBearer*>& living, TargetNames& names, Nanos now);

}  // namespace jvmpulse
