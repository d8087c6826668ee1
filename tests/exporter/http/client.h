#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <string>

#include "exporter/http/server.h"

namespace jvmpulse {

// One raw connection to a server on 127.0.0.1.
class HttpClient {
 public:
  explicit HttpClient(const HttpServer& server) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const std::string url = server.urls().front();
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address.sin_port = htons(static_cast<std::uint16_t>(std::stoi(url.substr(url.rfind(':') + 1))));
    if (connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0)
      shutdown(socket_, SHUT_RDWR);
  }
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient() { close(socket_); }

  void send(const std::string& bytes) const { ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

  // Returns head and body as they came; empty when the server has closed the connection.
  [[nodiscard]] std::string ask(const std::string& method_and_path, const std::string& headers = "") const {
    send(method_and_path + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n");
    std::string response;
    std::array<char, 4096> chunk{};
    while (!is_complete(response, method_and_path.starts_with("HEAD"))) {
      const auto count = recv(socket_, chunk.data(), chunk.size(), 0);
      if (count <= 0) break;
      response.append(chunk.data(), static_cast<std::size_t>(count));
    }
    return response;
  }

  [[nodiscard]] int status_of(const std::string& method_and_path, const std::string& headers = "") const {
    const std::string response = ask(method_and_path, headers);
    return response.empty() ? 0 : std::stoi(response.substr(response.find(' ')));
  }

  // True while the server has neither answered nor hung up.
  [[nodiscard]] bool is_waiting() const {
    char byte = 0;
    return recv(socket_, &byte, 1, MSG_DONTWAIT | MSG_PEEK) < 0 && errno == EAGAIN;
  }

  static std::string body_of(const std::string& response) {
    return response.substr(response.find("\r\n\r\n") + 4);
  }

 private:
  static bool is_complete(const std::string& response, bool head_only) {
    const std::string label = "Content-Length: ";
    const auto length = response.find(label);
    if (response.find("\r\n\r\n") == std::string::npos || length == std::string::npos) return false;
    return head_only || body_of(response).size() >= std::stoul(response.substr(length + label.size()));
  }

  int socket_;
};

// The message of what `action` throws; empty when it throws nothing.
template <typename Action>
std::string web_refusal_of(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

}  // namespace jvmpulse
