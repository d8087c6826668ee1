#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "exporter/http/request.h"

namespace jvmpulse {

using PasswordHashes = std::map<std::string, std::string>;  // user to bcrypt hash

// Whether this is a whole bcrypt hash of a cost from 4 to 16. Above that, one check takes many seconds.
bool is_usable_bcrypt_hash(std::string_view hash);

// Checks basic authentication. bcrypt is slow by design, so verdicts are remembered, and only one hash is
// computed at a time: guessing takes at most one core and does not delay a client that is already known.
class Passwords {
 public:
  explicit Passwords(PasswordHashes hashes) : hashes_(std::move(hashes)) {}

  // Takes the Authorization header's value. With no users, everyone is admitted. Thread-safe.
  bool admits(std::string_view authorization);

 private:
  std::optional<bool> recall(const std::string& key);
  void remember(const std::string& key, bool verdict);
  bool verify(const Credentials& credentials) const;

  PasswordHashes hashes_;
  std::mutex hashing_;
  std::mutex verdicts_mutex_;
  std::unordered_map<std::string, bool> verdicts_;
};

}  // namespace jvmpulse
