#include "sources/jvm/launch/launch_options.h"

#include <cctype>
#include <cmath>

#include "base/text.h"
#include "sources/jvm/launch/jvm_options.h"

namespace jvmpulse {
namespace {

// Such as "512m".
std::optional<double> parse_jvm_size(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const auto unit = static_cast<char>(std::tolower(static_cast<unsigned char>(text.back())));
  const std::size_t power = std::string_view("kmgt").find(unit) + 1;
  const auto amount = parse_integer<std::int64_t>(power > 0 ? text.substr(0, text.size() - 1) : text);
  if (!amount || *amount <= 0) return std::nullopt;
  return static_cast<double>(*amount) * std::pow(1024.0, static_cast<double>(power));
}

}  // namespace

LaunchOptions parse_launch_options(const std::vector<std::string>& options) {
  LaunchOptions parsed;
  for (const std::string_view option : options) {
    const auto take = [&](std::string_view prefix, std::optional<double>& size) {
      if (option.starts_with(prefix)) size = parse_jvm_size(option.substr(prefix.size()));
    };
    take("-Xmx", parsed.max_heap);
    take("-XX:MaxHeapSize=", parsed.max_heap);
    take("-XX:MaxMetaspaceSize=", parsed.max_metaspace);
    if (option.starts_with("-XX:+") || option.starts_with("-XX:-"))
      parsed.switches[std::string(option.substr(5))] = option.starts_with("-XX:+");
  }
  if (const auto mode = last_value_of(options, "-XX:ShenandoahGCMode="); !mode.empty())
    parsed.generational_shenandoah = mode == "generational";
  // Its default of -1 leaves the count to the JVM.
  const auto processors = parse_integer<int>(last_value_of(options, "-XX:ActiveProcessorCount="));
  if (processors > 0) parsed.active_processors = processors;
  return parsed;
}

bool LaunchOptions::is_switched_on(std::string_view name, bool otherwise) const {
  const auto found = switches.find(name);
  return found == switches.end() ? otherwise : found->second;
}

Result<LaunchOptions> LaunchOptionsSource::read() {
  if (!options_) options_ = parse_launch_options(read_jvm_options(*process_));
  return *options_;
}

}  // namespace jvmpulse
