#include "exporter/replay/log_copies.h"

#include <algorithm>
#include <array>

#include "exporter/replay/log_input.h"

namespace jvmpulse {
namespace {

bool is_copy_of(const LogProbe& copy, const LogProbe& original) {
  if (!begin_alike(copy, original)) return false;  // Spares the reading of nearly every pair, and of a pipe.
  Result<LogInput> copy_input = LogInput::open(copy.path);
  Result<LogInput> original_input = LogInput::open(original.path);
  if (!copy_input || !original_input) return false;
  std::array<char, 16384> copy_buffer{};
  std::array<char, 16384> original_buffer{};
  while (true) {
    const Result<std::string_view> copied = copy_input->read(copy_buffer);
    const Result<std::string_view> wanted = original_input->read(original_buffer);
    if (!copied || !wanted || !wanted->starts_with(*copied)) return false;
    if (copied->size() < copy_buffer.size()) return true;
  }
}

}  // namespace

std::vector<LogCopy> remove_copies(std::vector<LogProbe>& files) {
  std::vector<LogCopy> copies;
  for (auto file = files.end(); file != files.begin();) {
    --file;
    const auto original = std::find_if(files.begin(), files.end(), [&](const LogProbe& other) {
      return &other != &*file && is_copy_of(*file, other);
    });
    if (original == files.end()) continue;
    copies.push_back({file->path, original->path});
    file = files.erase(file);
  }
  return copies;
}

}  // namespace jvmpulse
