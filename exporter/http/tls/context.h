#pragma once

#include <functional>
#include <memory>
#include <string>

#include "exporter/http/web_config.h"

struct ssl_ctx_st;

namespace jvmpulse {

using TlsContext = std::shared_ptr<ssl_ctx_st>;

// Loads the certificate, key and client CA. Throws std::runtime_error naming the file and the cause.
TlsContext load_tls_context(const TlsConfig& config);

// The context to accept connections with. It hands each handshake over to whatever `current` returns at
// that moment, which is how renewed certificates take effect. `current` must not throw.
TlsContext make_switching_tls_context(std::function<TlsContext()> current);

// Each may be empty.
struct ClientTlsFiles {
  std::string ca_file;  // in place of the system's CAs
  std::string cert_file;
  std::string key_file;  // if the key is not in `cert_file`
};

// For a command that asks a server. Throws as load_tls_context() does.
TlsContext load_client_tls_context(const ClientTlsFiles& files);

}  // namespace jvmpulse
