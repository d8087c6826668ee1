#pragma once

#include <deque>
#include <set>
#include <string>
#include <string_view>

namespace jvmpulse {

// A short name from what `java` was told to run: "lib/shop-1.4.jar" gives "shop", "kafka.Kafka" gives
// "Kafka", and "com.acme.shop.Main" gives "shop.Main". Empty for a word that is no jar, class, module or
// source file.
std::string name_from_main(std::string_view main);

// Keeps the names of living targets apart: "shop", "shop-2". One that restarts gets its name back.
class TargetNames {
 public:
  // `fingerprint` is the same for the same command, run again.
  std::string claim(const std::string& wanted, std::size_t fingerprint);
  void release(const std::string& name, const std::string& wanted, std::size_t fingerprint);
  // Whether claim() would give back a name that this command had. Those should claim first.
  bool remembers(const std::string& wanted, std::size_t fingerprint) const;

 private:
  struct Released {
    std::string name;
    std::string wanted;
    std::size_t fingerprint;
  };

  std::deque<Released>::const_iterator find_released(const std::string& wanted,
                                                     std::size_t fingerprint) const;

  std::set<std::string> taken_;
  std::deque<Released> released_;  // the latest first
};

}  // namespace jvmpulse
