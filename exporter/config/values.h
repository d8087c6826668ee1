#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "exporter/config/config.h"
#include "exporter/config/yaml_file.h"

namespace jvmpulse {

// Typed readings of one value of the file or of a flag. Each throws ConfigError, with the place and the
// cause.

// Keys and choices are alike in any letter case, and with '-' or '_'.
std::string plain_spelling(std::string_view word);

// The position of the value among `choices`.
std::size_t read_choice(const YamlValue& value, std::initializer_list<std::string_view> choices);
bool read_switch(const YamlValue& value);
int read_integer(const YamlValue& value, int least, int most);
double read_number(const YamlValue& value, double least, double most);
// "1.5", or "1500m" as in Kubernetes.
double read_cores(const YamlValue& value);
// A number with the unit ms, s or m, from 10 ms to 5 minutes.
Nanos read_interval(const YamlValue& value);
// The same, or with h, from 10 seconds to a day.
Nanos read_window(const YamlValue& value);
// The same, or with d or w, from 10 seconds to ten years.
Nanos read_retention(const YamlValue& value);
// Bytes, with a unit such as MiB, Mi, MB or M, from 1 MB to 1 TiB.
std::int64_t read_record_size(const YamlValue& value);
// A path, where "~/" stands for $HOME.
std::string read_folder(const YamlValue& value);
int read_pid(const YamlValue& value);
std::string read_word(const YamlValue& value);  // any text but the empty one
Pattern read_pattern(const YamlValue& value);

inline constexpr std::size_t kMaxListItems = 256;

template <typename Read>
auto read_list(const YamlValue& value, Read read_item) {
  if (value.items().size() > kMaxListItems)
    value.reject("more than " + std::to_string(kMaxListItems) + " entries");
  std::vector<decltype(read_item(value))> items;
  for (const YamlValue& item : value.items()) items.push_back(read_item(item));
  return items;
}

}  // namespace jvmpulse
