#include "exporter/views/stacks/stack_routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <streambuf>

#include "base/text.h"
#include "exporter/http/target_parameter.h"
#include "exporter/views/stacks/dump_formats.h"
#include "exporter/views/stacks/stack_wording.h"
#include "exporter/views/top/top_json.h"

namespace jvmpulse {
namespace {

// A stream that writes to it fails at the limit.
class DumpBuffer final : public std::streambuf {
 public:
  std::string text;

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    const std::string_view piece(bytes, static_cast<std::size_t>(count));
    if (text.size() + piece.size() > StackRoutes::kMostDumpBytes) return 0;
    text += piece;
    return count;
  }

  int_type overflow(int_type byte) override {
    const char character = traits_type::to_char_type(byte);
    return xsputn(&character, 1) == 1 ? byte : traits_type::eof();
  }
};

// Empty if it is too large.
std::optional<std::string> dump_body(const Result<TakenDump>& taken, std::string_view format) {
  if (format == "json") return dump_json(*taken, StackRoutes::kMostDumpBytes);
  DumpBuffer buffer;
  std::ostream out(&buffer);
  (format == "text" ? write_thread_print : write_grouped_dump)(*taken, out);
  if (!out) return std::nullopt;
  if (format != "pools") return std::move(buffer.text);
  // These are the lines of the grouped form, so they fit too.
  return serialize_status(pool_stacks_json(pool_stacks_of(taken)));
}

}  // namespace

void StackRoutes::configure(const Settings& settings) {
  const std::scoped_lock lock(settings_mutex_);
  settings_ = settings;
}

Settings StackRoutes::settings() const {
  const std::scoped_lock lock(settings_mutex_);
  return settings_;
}

std::vector<Route> StackRoutes::routes() {
  static constexpr ProfileFormat kPprof = kProfileFormats[2];
  const auto route = [](std::string path, std::function<HttpResponse(const HttpRequest&)> respond) {
    return Route{.path = std::move(path), .respond = std::move(respond), .shows_code = true};
  };
  const auto any_profile = [this](const HttpRequest& request) {
    const std::string kind = request.parameter("kind").value_or("cpu");
    if (kind != "cpu" && kind != "wall") return plain_refusal(400, "?kind= takes cpu or wall.");
    const auto* const format = std::ranges::find(
        kProfileFormats, request.parameter("format").value_or("json"), &ProfileFormat::name);
    if (format == kProfileFormats.end())
      return plain_refusal(400, "?format= takes json, text, html, pprof or collapsed.");
    return profile(request, kind == "cpu" ? ProfileKind::kCpu : ProfileKind::kWall, *format);
  };
  return {route("/api/v1/threads", [this](const HttpRequest& request) { return dump(request); }),
          route("/api/v1/profile", any_profile),
          route("/debug/pprof/profile",
                [this](const HttpRequest& request) { return profile(request, ProfileKind::kCpu, kPprof); }),
          route("/debug/pprof/wall",
                [this](const HttpRequest& request) { return profile(request, ProfileKind::kWall, kPprof); })};
}

HttpResponse StackRoutes::dump(const HttpRequest& request) {
  const std::string format = request.parameter("format").value_or("json");
  const bool is_text = format == "text" || format == "grouped";
  if (!is_text && format != "json" && format != "pools")
    return plain_refusal(400, "?format= takes json, text, grouped or pools.");
  return read_target(request, dumps_, [&](const StackReader& reader) -> HttpResponse {
    const Result<TakenDump> taken = reader.dump();
    if (!taken) return failure(taken.problem());
    const std::scoped_lock lock(one_body_at_a_time_);
    if (auto body = dump_body(taken, format))
      return {.content_type = is_text ? "text/plain; charset=utf-8" : "application/json",
              .body = std::move(*body)};
    return plain_refusal(
        507, fmt::format("This dump has over {} MiB. `jvmpulse threads` without --server has no such limit.",
                         kMostDumpBytes >> 20));
  });
}

HttpResponse StackRoutes::profile(const HttpRequest& request, ProfileKind kind, const ProfileFormat& format) {
  const std::optional<std::string> given = request.parameter("seconds");
  const int seconds = given ? parse_integer<int>(*given).value_or(0) : kUsualSeconds;
  if (seconds < 1 || seconds > kMostSeconds)
    return plain_refusal(400, fmt::format("?seconds= takes a whole number from 1 to {}.", kMostSeconds));
  return read_target(request, profiles_, [&](const StackReader& reader) -> HttpResponse {
    const Result<TakenProfile> taken = reader.profile(kind, std::chrono::seconds(seconds));
    if (!taken) return failure(taken.problem());
    const std::scoped_lock lock(one_body_at_a_time_);
    HttpResponse response{.content_type = format.content_type,
                          .body = format.write(*taken),
                          .is_compressed = format.is_compressed};
    for (std::string& note : notes_on(*taken)) response.headers.emplace_back(kNoteHeader, std::move(note));
    return response;
  });
}

HttpResponse StackRoutes::read_target(const HttpRequest& request, RequestQuota& quota,
                                      const Reading& reading) try {
  TargetIdentity identity = requested_target(*newest_(), request);
  const RequestQuota::Place place = quota.take(steady_now());
  if (!place) {
    return plain_refusal(
        429, fmt::format("Too many requests. jvmpulse takes {} dumps and {} profiles at once, and "
                         "after {} of either, one a second.",
                         kMostDumpsAtOnce, kMostProfilesAtOnce, RequestQuota::kBurst));
  }
  std::optional<SourceTarget> target = sampler_.find_target(identity.id);
  if (!target) return failure({.reason = Reason::kProcessGone});
  const auto is_unwanted = [&] {
    return is_stopping_ || (request.has_client_left && request.has_client_left());
  };
  return reading(StackReader(std::move(identity), std::move(*target), settings(), is_unwanted));
} catch (const TargetChoiceError& error) {
  return target_refusal(error);
}

HttpResponse StackRoutes::failure(const Problem& problem) const {
  if (is_stopping_) return plain_refusal(503, "jvmpulse is stopping.");
  return plain_refusal(
      problem.reason == Reason::kProcessGone ? 410 : 503,
      fmt::format("No stacks ({}). {}", describe(problem.reason).name, problem_text(problem)));
}

}  // namespace jvmpulse
