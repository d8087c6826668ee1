#pragma once

#include <optional>
#include <string>

namespace jvmpulse {

struct AdvisedSize {
  std::optional<double> value;    // cores or bytes; empty where no advice can be given
  bool is_lower_bound = false;    // a limit hid the true need: apply it, and look again
  std::optional<double> current;  // what is set now, where that is known
  std::string evidence;           // one sentence: what it rests on, or why there is none
};

struct SizingFigures {
  double window_seconds = 0;  // the advice covers only the load of that long
  std::string no_advice;      // one sentence on why all are empty; empty if they are not
  AdvisedSize cpu_request;
  AdvisedSize cpu_limit;
  AdvisedSize heap;
  AdvisedSize memory_limit;  // for the advised heap, not for today's
};

}  // namespace jvmpulse
