#include "exporter/http/web_config.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "exporter/config/yaml_file.h"

namespace jvmpulse {
namespace {

// `unsupported` are the toolkit's other keys. To ignore one could leave the server more open than asked.
[[noreturn]] void reject_web_key(const YamlValue& entry, const std::vector<std::string>& supported,
                                 std::initializer_list<std::string_view> unsupported) {
  if (std::find(unsupported.begin(), unsupported.end(), entry.key) != unsupported.end()) {
    entry.reject("jvmpulse does not support this key of the exporter-toolkit format");
  }
  entry.reject_unknown_key(supported);
}

TlsVersion read_tls_version(const YamlValue& value) {
  if (value.text() == "TLS12") return TlsVersion::kTls12;
  if (value.text() == "TLS13") return TlsVersion::kTls13;
  value.reject("must be TLS12 or TLS13");
}

ClientCertificates read_client_auth_type(const YamlValue& value) {
  if (value.text() == "NoClientCert") return ClientCertificates::kIgnored;
  if (value.text() == "VerifyClientCertIfGiven") return ClientCertificates::kVerifiedIfGiven;
  if (value.text() == "RequireAndVerifyClientCert") return ClientCertificates::kRequired;
  value.reject("must be NoClientCert, VerifyClientCertIfGiven or RequireAndVerifyClientCert");
}

void require_consistent_tls(const TlsConfig& tls, const YamlValue& section) {
  if (tls.cert_file.empty() || tls.key_file.empty()) section.reject("needs both cert_file and key_file");
  if (tls.min_version > tls.max_version) section.reject("min_version is above max_version");
  const bool verifies = tls.client_certificates != ClientCertificates::kIgnored;
  if (verifies && tls.client_ca_file.empty()) section.reject("this client_auth_type needs client_ca_file");
  if (!verifies && !tls.client_ca_file.empty()) {
    section.reject(
        "client_ca_file does nothing without a client_auth_type such as RequireAndVerifyClientCert");
  }
}

std::optional<TlsConfig> read_tls_section(const YamlValue& section, const std::filesystem::path& folder) {
  if (section.entries().empty()) return std::nullopt;
  TlsConfig tls;
  for (const auto& entry : section.entries()) {
    if (entry.key == "cert_file") {
      tls.cert_file = folder / entry.text();
    } else if (entry.key == "key_file") {
      tls.key_file = folder / entry.text();
    } else if (entry.key == "client_ca_file") {
      tls.client_ca_file = folder / entry.text();
    } else if (entry.key == "client_auth_type") {
      tls.client_certificates = read_client_auth_type(entry);
    } else if (entry.key == "min_version") {
      tls.min_version = read_tls_version(entry);
    } else if (entry.key == "max_version") {
      tls.max_version = read_tls_version(entry);
    } else {
      reject_web_key(
          entry,
          {"cert_file", "key_file", "client_ca_file", "client_auth_type", "min_version", "max_version"},
          {"cert", "key", "client_ca", "client_allowed_sans", "cipher_suites", "curve_preferences",
           "prefer_server_cipher_suites"});
    }
  }
  require_consistent_tls(tls, section);
  return tls;
}

PasswordHashes read_users_section(const YamlValue& section) {
  PasswordHashes users;
  for (const auto& user : section.entries()) {
    if (user.key.find(':') != std::string::npos) user.reject("a user name cannot hold a colon");
    if (!is_usable_bcrypt_hash(user.text())) {
      user.reject("must be a bcrypt hash of cost 4 to 16, as `htpasswd -nBC 10 USER` prints after the colon");
    }
    users.emplace(user.key, user.text());
  }
  return users;
}

}  // namespace

WebConfig read_web_config(const std::filesystem::path& file) {
  const YamlValue document = load_yaml_file(file.string());
  WebConfig config;
  for (const auto& section : document.entries()) {
    if (section.key == "tls_server_config") {
      config.tls = read_tls_section(section, file.parent_path());
    } else if (section.key == "basic_auth_users") {
      config.users = read_users_section(section);
    } else {
      reject_web_key(section, {"tls_server_config", "basic_auth_users"},
                     {"http_server_config", "rate_limit"});
    }
  }
  return config;
}

}  // namespace jvmpulse
