#include "sources/linux/proc/mappings.h"

#include <array>

#include "base/text.h"

namespace jvmpulse {

std::optional<Problem> search_mappings(const Directory& process_directory,
                                       const std::function<bool(std::string_view)>& found) {
  constexpr std::size_t kMaxMapsBytes = std::size_t{64} << 20;
  const auto maps = process_directory.open_kernel_file("maps");
  if (!maps) return maps.problem();
  std::array<char, 16384> buffer;
  std::string lines;
  for (std::size_t offset = 0; offset < kMaxMapsBytes;) {
    const auto piece = maps->read_at(offset, buffer);
    if (!piece) return piece.problem();
    if (piece->empty()) return std::nullopt;
    offset += piece->size();
    lines += *piece;
    std::string_view rest = lines;
    while (contains(rest, "\n")) {
      if (found(next_line(rest))) return std::nullopt;
    }
    lines.erase(0, lines.size() - rest.size());
  }
  return Problem{Reason::kTooLarge, maps->path() + ": larger than 64 MiB"};
}

}  // namespace jvmpulse
