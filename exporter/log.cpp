#include "exporter/log.h"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <mutex>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "exporter/background_writer.h"

namespace jvmpulse {
namespace {

class JsonMessageFlag : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    const std::string quoted =
        nlohmann::json(std::string(message.payload.begin(), message.payload.end())).dump();
    line.append(quoted.data(), quoted.data() + quoted.size());
  }
  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<JsonMessageFlag>();
  }
};

// spdlog's own asynchronous logger waits for its thread at exit, which never ends while a write hangs.
class BackgroundSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  std::uint64_t dropped() const { return writer_.dropped(); }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::uint64_t dropped = writer_.dropped();
    if (dropped > reported_ && writer_.has_caught_up()) {
      const std::string gap = fmt::format("dropped {} log lines, because standard error did not take them",
                                          dropped - std::exchange(reported_, dropped));
      write({message.time, {}, message.logger_name, spdlog::level::warn, gap});
    }
    write(message);
  }
  void flush_() override { writer_.wait_until_idle(std::chrono::seconds(1)); }

  void write(const spdlog::details::log_msg& message) {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    writer_.write({line.data(), line.size()});
  }

  BackgroundWriter writer_{STDERR_FILENO};
  std::uint64_t reported_ = 0;
};

spdlog::level::level_enum spdlog_level(LogLevel level) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                               spdlog::level::err};
  return kLevels.at(static_cast<std::size_t>(level));
}

void log_to(spdlog::sink_ptr sink, LogFormat format) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<JsonMessageFlag>('j').set_pattern(
      format == LogFormat::kJson ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%j})"
                                 : "%Y-%m-%dT%H:%M:%S.%eZ %-7l %v");
  auto logger = std::make_shared<spdlog::logger>("jvmpulse", std::move(sink));
  logger->set_formatter(std::move(formatter));
  spdlog::set_default_logger(std::move(logger));
}

}  // namespace

void start_logging(LogFormat format) { log_to(std::make_shared<spdlog::sinks::stderr_sink_mt>(), format); }

void start_background_logging(LogFormat format) { log_to(std::make_shared<BackgroundSink>(), format); }

void flush_log() { spdlog::default_logger_raw()->flush(); }

std::uint64_t dropped_log_lines() {
  const auto* sink = dynamic_cast<const BackgroundSink*>(spdlog::default_logger_raw()->sinks().front().get());
  return sink != nullptr ? sink->dropped() : 0;
}

void set_log_level(LogLevel level) { spdlog::set_level(spdlog_level(level)); }

bool is_logged(LogLevel level) { return spdlog::should_log(spdlog_level(level)); }

void log_message(LogLevel level, std::string_view message) {
  if (!is_logged(level)) return;
  spdlog::default_logger_raw()->log(spdlog_level(level), spdlog::string_view_t(printable(message)));
}

}  // namespace jvmpulse
