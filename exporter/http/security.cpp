#include "exporter/http/security.h"

#include <sys/stat.h>

#include <algorithm>
#include <stdexcept>

#include "exporter/log.h"

namespace jvmpulse {

WebSecurity::WatchedFile::WatchedFile(std::filesystem::path file) : path(std::move(file)) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return;
  // The inode tells when Kubernetes swaps a Secret's symlink; ctime also moves when permissions are mended.
  stamp = {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
           status.st_ctim.tv_nsec};
}

WebSecurity::WebSecurity(std::filesystem::path config_file)
    : config_file_(std::move(config_file)), loaded_(load()) {
  if (loaded_.tls) listening_context_ = make_switching_tls_context([this] { return current().tls; });
}

WebSecurity::Loaded WebSecurity::load() {
  if (config_file_.empty()) return {nullptr, std::make_shared<Passwords>(PasswordHashes{})};
  // Files are stamped before they are read, so that a write in between is seen next time.
  watched_ = {WatchedFile(config_file_)};
  WebConfig config = read_web_config(config_file_);
  Loaded loaded{nullptr, std::make_shared<Passwords>(std::move(config.users))};
  if (!config.tls) return loaded;

  for (const auto& file : {config.tls->cert_file, config.tls->key_file, config.tls->client_ca_file}) {
    if (!file.empty()) watched_.emplace_back(file);
  }
  loaded.tls = load_tls_context(*config.tls);
  return loaded;
}

WebSecurity::Loaded WebSecurity::current() {
  const std::lock_guard lock(mutex_);
  if (std::none_of(watched_.begin(), watched_.end(), std::mem_fn(&WatchedFile::changed))) return loaded_;
  try {
    Loaded fresh = load();
    if ((fresh.tls == nullptr) != (loaded_.tls == nullptr)) {
      throw std::runtime_error("turning TLS on or off needs a restart");
    }
    // A file caught half-written must not open the door.
    if (fresh.passwords->admits("") && !loaded_.passwords->admits("")) {
      throw std::runtime_error("removing the last user needs a restart");
    }
    loaded_ = std::move(fresh);
    log_info("reloaded " + config_file_.string());
  } catch (const std::exception& error) {
    log_warning(std::string("keeping the previous web configuration: ") + error.what());
  }
  return loaded_;
}

}  // namespace jvmpulse
