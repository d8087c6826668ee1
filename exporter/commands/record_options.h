#pragma once

#include <string>

#include "exporter/client/server_client.h"

namespace jvmpulse {

// Which part of the record a command is about, as typed.
struct RecordOptions {
  std::string target;  // empty for all
  std::string since;
  std::string until;
  ServerOptions server;
};

}  // namespace jvmpulse
