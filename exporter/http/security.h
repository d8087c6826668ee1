#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "exporter/http/passwords.h"
#include "exporter/http/tls/context.h"

namespace jvmpulse {

// The certificates and passwords of a web configuration file, read again whenever it or a file that it
// names has changed. A change that does not load is logged, and the last good state stays. Thread-safe.
class WebSecurity {
 public:
  // An empty path means plain HTTP for everyone. Throws std::runtime_error.
  explicit WebSecurity(std::filesystem::path config_file);

  // What to accept connections with, for this object's whole life; null for plain HTTP.
  [[nodiscard]] ssl_ctx_st* listening_context() const { return listening_context_.get(); }

  // Once it has, it always will.
  bool has_passwords() { return !admits(""); }
  bool admits(std::string_view authorization) { return current().passwords->admits(authorization); }

 private:
  struct Loaded {
    TlsContext tls;
    std::shared_ptr<Passwords> passwords;
  };
  struct WatchedFile {
    explicit WatchedFile(std::filesystem::path file);
    [[nodiscard]] bool changed() const { return WatchedFile(path).stamp != stamp; }
    std::filesystem::path path;
    std::vector<std::int64_t> stamp;  // empty while the file is missing
  };

  Loaded load();
  Loaded current();

  std::filesystem::path config_file_;
  std::mutex mutex_;
  std::vector<WatchedFile> watched_;
  Loaded loaded_;
  TlsContext listening_context_;
};

}  // namespace jvmpulse
