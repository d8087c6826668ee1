#include "collectors/sources/perfdata/perf_data_source.h"

#include "collectors/sources/perfdata/perf_file.h"

namespace jvmpulse {
namespace {

// Read beyond the used part, so that entries added since the last tick seldom need a second read.
constexpr std::size_t kRoomForNewEntries = 1024;

Result<std::string> read_used_part(const File& file, std::size_t& used) {
  for (;;) {
    std::string bytes(used + kRoomForNewEntries, '\0');
    const auto filled = file.read_at(0, bytes);
    if (!filled) return filled.problem();
    const bool may_go_on = filled->size() == bytes.size();
    bytes.resize(filled->size());
    const auto header = parse_perf_header(bytes);
    if (header) used = header->used;
    if (used <= bytes.size() || !may_go_on) return bytes;
  }
}

}  // namespace

Result<JvmStats> PerfDataSource::read() {
  if (!file_ && search_.due()) file_ = open_perf_file(*process_);
  if (!file_) return file_.problem();
  const auto bytes = read_used_part(*file_, used_);
  if (!bytes) return bytes.problem();
  auto stats = stats_in(*bytes);
  if (!stats) return Problem{stats.problem().reason, file_->path() + ": " + stats.problem().detail};
  return stats;
}

Result<JvmStats> PerfDataSource::stats_in(std::string_view bytes) {
  const auto header = parse_perf_header(bytes);
  if (!header) return header.problem();
  if (header->used > bytes.size()) return Problem{Reason::kMalformed, "shorter than its header says"};
  if (!layout_ || *header != indexed_) {
    const auto index = PerfIndex::parse(bytes);
    // The JVM counts a new entry before it fills it in. The old layout serves until then.
    if (!index && !layout_) return index.problem();
    if (index) {
      indexed_ = *header;
      layout_.emplace(*index);
      creation_slot_ = index->slot("sun.rt.createVmBeginTime");
    }
  }
  const auto created = creation_slot_.read(bytes);
  if (created_.value_or(0) == 0) created_ = created;
  if (created != created_) return Problem{Reason::kPerfDataTaken, "overwritten by another JVM"};
  return layout_->read(bytes);
}

}  // namespace jvmpulse
