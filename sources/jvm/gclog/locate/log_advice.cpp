#include "sources/jvm/gclog/locate/log_advice.h"

#include <fmt/core.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "base/text.h"
#include "sources/jvm/gclog/locate/java_version.h"
#include "sources/jvm/gclog/tail/log_names.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {
namespace {

constexpr int kFirstJavaWithRefineStats = 17;

// Anything else would need quotes, or means something to the JVM.
bool is_plain_path(std::string_view path) {
  return std::all_of(path.begin(), path.end(), [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || contains("/._-", {&letter, 1});
  });
}

bool can_create_in(const Process& process, const Directory& root, const std::string& folder) {
  const auto status = root.status(folder);
  struct statvfs mount {};
  if (!status || !S_ISDIR(status->st_mode) || ::statvfs(root.path_of(folder).c_str(), &mount) != 0)
    return false;
  const mode_t needed = status->st_uid == process.uid   ? S_IWUSR | S_IXUSR
                        : status->st_gid == process.gid ? S_IWGRP | S_IXGRP
                                                        : S_IWOTH | S_IXOTH;
  return (mount.f_flag & ST_RDONLY) == 0 && (process.uid == 0U || (status->st_mode & needed) == needed);
}

// A JVM that cannot open its log does not start.
std::optional<std::string> folder_for_log(const Process& process, const LogOptions& options) {
  const auto root = process.open_root();
  if (!root) return std::nullopt;
  std::vector<std::string> folders{"/tmp/", "/var/tmp/", absolute_path(process, "")};
  if (options.file) folders.insert(folders.begin(), split_path(absolute_path(process, *options.file)).folder);
  const auto found = std::find_if(folders.begin(), folders.end(), [&](const std::string& folder) {
    const bool is_of_kernel = folder.starts_with("/dev/") || folder.starts_with("/proc/");
    return !is_of_kernel && is_plain_path(folder) && can_create_in(process, *root, folder);
  });
  return found == folders.end() ? std::nullopt : std::optional(*found);
}

std::string hotspot_log_option(int release, const std::string& stem) {
  if (release < kFirstJavaWithUnifiedLog) {
    return fmt::format(
        "-Xloggc:{}.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintAdaptiveSizePolicy "
        "-XX:+UseGCLogFileRotation -XX:NumberOfGCLogFiles=5 -XX:GCLogFileSize=20m",
        stem);
  }
  return fmt::format(
      "-Xlog:gc*,gc+ergo+cset=trace,{}gc+plab=debug,gc+phases=debug:file={}.log:"
      "time,uptime,level,tags:filecount=5,filesize=20m",
      release < kFirstJavaWithRefineStats ? "" : "gc+refine+stats=debug,", stem);
}

}  // namespace

Result<std::string> advise_on_log(const Process& process, const LogOptions& options) {
  const bool is_openj9 = process.vm == Vm::kOpenJ9;
  const Result<JavaVersion> version = read_java_version(process);
  if (!version && !is_openj9) return version.problem();
  const auto folder = folder_for_log(process, options);
  // A fixed name, since %p would leave a new set of files at each restart. The uid and the present pid keep
  // it apart from the names that other JVMs are advised.
  const std::string stem =
      fmt::format("{}gc-uid{}-{}", folder.value_or("/tmp/"), process.uid.value_or(0), process.pid);
  return (folder ? "Start it with " : "Give the JVM a writable /tmp, and start it with ") +
         (is_openj9 ? "-Xverbosegclog:" + stem + ".%seq.log,5,1000"
                    : hotspot_log_option(version->release, stem));
}

}  // namespace jvmpulse
