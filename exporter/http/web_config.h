#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "exporter/http/passwords.h"

namespace jvmpulse {

enum class ClientCertificates : std::uint8_t { kIgnored, kVerifiedIfGiven, kRequired };
enum class TlsVersion : std::uint16_t { kTls12 = 0x0303, kTls13 = 0x0304 };  // as on the wire

struct TlsConfig {
  std::filesystem::path cert_file;
  std::filesystem::path key_file;
  std::filesystem::path client_ca_file;
  ClientCertificates client_certificates = ClientCertificates::kIgnored;
  TlsVersion min_version = TlsVersion::kTls12;
  TlsVersion max_version = TlsVersion::kTls13;
};

struct WebConfig {
  std::optional<TlsConfig> tls;
  PasswordHashes users;
};

// Reads a file in the format of Prometheus's exporter-toolkit; relative paths in it start from its folder.
// Throws std::runtime_error with file and line, also for the toolkit's keys that are not supported.
WebConfig read_web_config(const std::filesystem::path& file);

}  // namespace jvmpulse
