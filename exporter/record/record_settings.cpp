#include "exporter/record/record_settings.h"

#include <cstdlib>

namespace jvmpulse {
namespace {

// The XDG specification has a relative path ignored.
std::string absolute_path_in(const char* variable) {
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets one
  return value != nullptr && *value == '/' ? value : "";
}

}  // namespace

std::string RecordSettings::folder() const { return path.empty() ? default_record_folder() : path; }

std::string default_record_folder() {
  // systemd gives a list if the unit has several.
  if (const std::string all = absolute_path_in("STATE_DIRECTORY"); !all.empty())
    return all.substr(0, all.find(':'));
  if (const std::string state = absolute_path_in("XDG_STATE_HOME"); !state.empty())
    return state + "/jvmpulse";
  const std::string home = absolute_path_in("HOME");
  return home.empty() ? "" : home + "/.local/state/jvmpulse";
}

}  // namespace jvmpulse
