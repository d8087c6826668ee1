#pragma once

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "exporter/replay/replay.h"

namespace jvmpulse {

// What one run of `replay` gave.
struct Replayed {
  explicit Replayed(std::vector<std::string> paths, std::string format = "jsonl") {
    std::ostringstream out;
    std::ostringstream messages;
    status = run_replay({.format = std::move(format), .paths = std::move(paths)}, out, messages);
    output = out.str();
    errors = messages.str();
  }

  std::vector<nlohmann::json> pauses() const {
    std::vector<nlohmann::json> objects;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) objects.push_back(nlohmann::json::parse(line));
    return objects;
  }

  // One key of every pause.
  std::vector<nlohmann::json> column(const std::string& key) const {
    std::vector<nlohmann::json> values;
    for (const nlohmann::json& pause : pauses()) values.push_back(pause.at(key));
    return values;
  }

  int status = 0;
  std::string output;
  std::string errors;
};

}  // namespace jvmpulse
