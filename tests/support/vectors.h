#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace jvmpulse {

using Json = nlohmann::json;

// Applies one step to a case's engine, and returns every field that the step may expect.
using VectorStep = std::function<Json(const Json& step)>;
// How far a double in `field` may be from `expected`.
using VectorTolerance =
    std::function<double(const Json& test_case, const std::string& field, double expected)>;

// Runs tests/vectors/<name>.json: `start` makes a fresh engine from each case's config. Every expected field
// is checked. A field "x_pct" is answered with the ratio itself, under that name.
void check_vectors(const std::string& name, const std::function<VectorStep(const Json& config)>& start,
                   const VectorTolerance& tolerance = {});

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json(nullptr);
}

// Takes an engine's Status.
template <typename Status>
std::string status_name(Status status) {
  if (status == Status::kOk) return "ok";
  return status == Status::kWarmingUp ? "warming_up" : "failed";
}

}  // namespace jvmpulse
