#include "sources/jvm/gclog/locate/java_version.h"

#include <filesystem>

#include "base/text.h"
#include "sources/jvm/hsperfdata/perf_file.h"
#include "sources/jvm/hsperfdata/perf_index.h"
#include "sources/linux/proc/mappings.h"

namespace jvmpulse {
namespace {

// As in 1.8.0_472, 21.0.10 or 26-ea.
Result<JavaVersion> release_in(std::string_view version) {
  if (version.starts_with("1.")) version.remove_prefix(2);
  const auto release = parse_integer<int>(version.substr(0, version.find_first_not_of("0123456789")));
  return release ? Result<JavaVersion>(JavaVersion{*release}) : Problem{};
}

Result<JavaVersion> release_by_counters(const Process& process) {
  const auto file = open_perf_file(process);
  const auto bytes = file ? file->read_all(PerfHeader::kMaxFileSize) : file.problem();
  const auto index = bytes ? PerfIndex::parse(*bytes) : bytes.problem();
  if (!index) return index.problem();
  auto version = release_in(index->text("java.property.java.version"));
  const auto began = index->slot("sun.rt.createVmBeginTime").read(*bytes);
  const auto now = std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  if (version && began && *began > 0 && *began <= now.time_since_epoch().count()) {
    version->began = FileTime(std::chrono::milliseconds(*began));
  }
  return version;
}

Result<JavaVersion> release_by_installation(const Process& process) {
  std::filesystem::path library;
  search_mappings(process.directory, [&](std::string_view line) {
    if (!without_deleted_mark(line).ends_with("/libjvm.so")) return false;
    library = within_root(process, std::string(line.substr(line.find('/'))));
    return true;
  });
  if (library.empty()) return Problem{};
  // It is HOME/lib/server/libjvm.so, and up to JDK 8 HOME/lib/amd64/server/libjvm.so.
  const std::filesystem::path folder = library.parent_path().parent_path();
  if (folder.filename() != "lib") return JavaVersion{kFirstJavaWithUnifiedLog - 1};
  const auto root = process.open_root();
  const auto text = root ? root->read_file(folder.parent_path() / "release") : root.problem();
  constexpr std::string_view kKey = "JAVA_VERSION=\"";
  const std::size_t key_at = text ? text->find(kKey) : std::string::npos;
  // Some builds have no such file. What suits the first release of this layout suits the later ones too.
  if (key_at == std::string::npos) return JavaVersion{kFirstJavaWithUnifiedLog};
  return release_in(std::string_view(*text).substr(key_at + kKey.size()));
}

}  // namespace

Result<JavaVersion> read_java_version(const Process& process) {
  if (process.vm == Vm::kNone || process.vm == Vm::kOpenJ9) return Problem{};
  const Result<JavaVersion> version = release_by_counters(process);
  return version || version.failed_with(Reason::kJvmStarting) ? version : release_by_installation(process);
}

}  // namespace jvmpulse
