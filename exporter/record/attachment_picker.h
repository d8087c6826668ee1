#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "exporter/record/record_reader.h"
#include "model/facts.h"
#include "model/figures.h"
#include "model/settings.h"

namespace jvmpulse {

// An attachment whose JSON is still to be made, which is work for the slow lane.
struct PickedAttachment {
  Attachment about;
  std::function<std::optional<std::string>()> make_json;  // empty if it would be too large
};

// Picks the dumps, profiles and readings of one life's memory that the record is to hold: the latest when an
// incident opens, the next, further ones ever more seldom while it lasts, and the last before the exit.
class AttachmentPicker {
 public:
  using Picked = std::vector<PickedAttachment>;

  // At each sample, before the others.
  void note(const std::string& life, const Facts& facts, const Settings& settings, const Figures& figures);
  void pick_at_opening(Nanos now, Picked& picked);
  void pick_while_open(Nanos now, Picked& picked);
  void pick_at_exit(Picked& picked);

 private:
  // A trace is rare and a reading of native memory is not, so each has its own pace.
  enum Origin { kDump, kProfile, kNativeMemory, kTrace, kOriginCount };
  struct Latest {
    std::shared_ptr<const void> reading;
    std::optional<PickedAttachment> unpicked;
    Nanos arrived{};
    Nanos due{};
    Nanos gap{};
  };

  static void pick(Latest& latest, Picked& picked);

  std::array<Latest, kOriginCount> latest_;
};

}  // namespace jvmpulse
