#include "exporter/http/tls/context.h"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <cstdlib>
#include <stdexcept>
#include <system_error>

namespace jvmpulse {
namespace {

std::string take_openssl_error() {
  const auto code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "unknown cause";
}

void require_loaded(int result, std::string_view expected, const std::filesystem::path& file) {
  if (result == 1) return;
  throw std::runtime_error(
      fmt::format("{}: cannot use it as {}: {}", file.string(), expected, take_openssl_error()));
}

SSL_CTX* new_server_context() {
  SSL_CTX* context = SSL_CTX_new(TLS_server_method());
  if (context == nullptr) throw std::runtime_error("cannot start OpenSSL: " + take_openssl_error());
  // A resumed session would outlive a change of client CA, and scrapers keep their connection anyway.
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_options(context, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION | SSL_OP_CIPHER_SERVER_PREFERENCE);
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
  return context;
}

void use_certificate(SSL_CTX* context, const std::filesystem::path& cert_file,
                     const std::filesystem::path& key_file) {
  // Without this, an encrypted key would make OpenSSL ask for its passphrase on the terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
  require_loaded(SSL_CTX_use_certificate_chain_file(context, cert_file.c_str()), "a PEM certificate",
                 cert_file);
  const auto key = fmt::format("the unencrypted PEM key of {}", cert_file.filename().string());
  require_loaded(SSL_CTX_use_PrivateKey_file(context, key_file.c_str(), SSL_FILETYPE_PEM), key, key_file);
  require_loaded(SSL_CTX_check_private_key(context), key, key_file);
}

void trust_certificates(SSL_CTX* context, const std::filesystem::path& file) {
  require_loaded(SSL_CTX_load_verify_file(context, file.c_str()), "PEM CA certificates", file);
  // As in Prometheus, an intermediate CA in the file is trusted without its root.
  X509_VERIFY_PARAM_set_flags(X509_STORE_get0_param(SSL_CTX_get_cert_store(context)),
                              X509_V_FLAG_PARTIAL_CHAIN);
}

// OpenSSL knows only the place of the distribution that built it.
void trust_system_certificates(SSL_CTX* context) {
  SSL_CTX_set_default_verify_paths(context);
  if (::secure_getenv("SSL_CERT_FILE") != nullptr || ::secure_getenv("SSL_CERT_DIR") != nullptr) return;
  for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt",                 // Debian, Alpine, Arch
                             "/etc/pki/tls/certs/ca-bundle.crt",                   // RHEL, Amazon Linux
                             "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora
                             "/etc/ssl/ca-bundle.pem",                             // SUSE
                             "/etc/ssl/cert.pem"}) {
    if (SSL_CTX_load_verify_file(context, bundle) == 1) break;
  }
  ERR_clear_error();
}

void verify_clients(SSL_CTX* context, const TlsConfig& config) {
  trust_certificates(context, config.client_ca_file);
  SSL_CTX_set_client_CA_list(context, SSL_load_client_CA_file(config.client_ca_file.c_str()));
  const bool required = config.client_certificates == ClientCertificates::kRequired;
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | (required ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0), nullptr);
}

int switch_tls_context(SSL* connection, int* /*alert*/, void* current) {
  const TlsContext context = (*static_cast<std::function<TlsContext()>*>(current))();
  if (SSL_set_SSL_CTX(connection, context.get()) == nullptr) return SSL_CLIENT_HELLO_ERROR;
  // The switch carries the certificate and the trust store, but not these.
  SSL_set_verify(connection, SSL_CTX_get_verify_mode(context.get()), nullptr);
  SSL_set_min_proto_version(connection, SSL_CTX_get_min_proto_version(context.get()));
  SSL_set_max_proto_version(connection, SSL_CTX_get_max_proto_version(context.get()));
  return SSL_CLIENT_HELLO_SUCCESS;
}

}  // namespace

TlsContext load_tls_context(const TlsConfig& config) {
  TlsContext owner(new_server_context(), SSL_CTX_free);
  SSL_CTX* context = owner.get();
  SSL_CTX_set_min_proto_version(context, static_cast<int>(config.min_version));
  SSL_CTX_set_max_proto_version(context, static_cast<int>(config.max_version));
  use_certificate(context, config.cert_file, config.key_file);
  if (config.client_certificates != ClientCertificates::kIgnored) verify_clients(context, config);
  return owner;
}

TlsContext make_switching_tls_context(std::function<TlsContext()> current) {
  auto callback = std::make_shared<std::function<TlsContext()>>(std::move(current));
  // The deleter keeps the callback alive for as long as the context.
  TlsContext owner(new_server_context(), [callback](SSL_CTX* context) { SSL_CTX_free(context); });
  SSL_CTX_set_client_hello_cb(owner.get(), switch_tls_context, callback.get());
  return owner;
}

TlsContext load_client_tls_context(const ClientTlsFiles& files) {
  TlsContext owner(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  SSL_CTX* context = owner.get();
  if (context == nullptr) throw std::runtime_error("cannot start OpenSSL: " + take_openssl_error());
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  if (files.ca_file.empty()) {
    trust_system_certificates(context);
  } else {
    trust_certificates(context, files.ca_file);
  }
  if (!files.cert_file.empty())
    use_certificate(context, files.cert_file, files.key_file.empty() ? files.cert_file : files.key_file);
  return owner;
}

}  // namespace jvmpulse
