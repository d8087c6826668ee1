#include "exporter/http/passwords.h"

#include <crypt.h>

#include <memory>

namespace jvmpulse {

bool is_usable_bcrypt_hash(std::string_view hash) {
  constexpr std::string_view kDigits = "./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  if (hash.size() != 60 || hash[6] != '$') return false;
  const auto cost = hash.substr(4, 2);
  return (hash.starts_with("$2a$") || hash.starts_with("$2b$") || hash.starts_with("$2y$")) &&
         cost.find_first_not_of("0123456789") == std::string_view::npos && cost >= "04" && cost <= "16" &&
         hash.find_first_not_of(kDigits, 7) == std::string_view::npos;
}

bool Passwords::admits(std::string_view authorization) {
  if (hashes_.empty()) return true;
  const auto credentials = parse_basic_credentials(authorization);
  if (!credentials) return false;
  const auto key = credentials->user + ':' + credentials->password;
  if (const auto verdict = recall(key)) return *verdict;

  const std::lock_guard lock(hashing_);
  if (const auto verdict = recall(key)) return *verdict;
  const bool verdict = verify(*credentials);
  remember(key, verdict);
  return verdict;
}

std::optional<bool> Passwords::recall(const std::string& key) {
  const std::lock_guard lock(verdicts_mutex_);
  const auto found = verdicts_.find(key);
  return found == verdicts_.end() ? std::nullopt : std::optional(found->second);
}

void Passwords::remember(const std::string& key, bool verdict) {
  constexpr std::size_t kSpareVerdicts = 64;
  const std::lock_guard lock(verdicts_mutex_);
  const auto full = [this] { return verdicts_.size() >= hashes_.size() + kSpareVerdicts; };
  if (full()) std::erase_if(verdicts_, [](const auto& entry) { return !entry.second; });
  if (full()) verdicts_.clear();  // bcrypt reads 72 bytes, so a long password has endless right spellings
  verdicts_.emplace(key, verdict);
}

bool Passwords::verify(const Credentials& credentials) const {
  const auto user = hashes_.find(credentials.user);
  // An unknown user costs a hash too, so that timing does not tell which names exist.
  const auto& hash = (user == hashes_.end() ? hashes_.begin() : user)->second;
  const auto scratch = std::make_unique<crypt_data>();
  const char* computed =
      crypt_rn(credentials.password.c_str(), hash.c_str(), scratch.get(), sizeof(crypt_data));
  return user != hashes_.end() && computed != nullptr && hash == computed;
}

}  // namespace jvmpulse
