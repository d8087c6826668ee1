#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace jvmpulse {

// Holds the bodies that are being sent, so that slow readers cannot pin a page each. Past the limit, the body
// whose readers have made no progress for longest is dropped, and they are cut off. The two that moved last
// always stay, whatever their size. Thread-safe.
class BodiesInFlight {
  struct Body {
    std::shared_ptr<const std::string> bytes;
    std::size_t readers = 0;
  };

 public:
  static constexpr std::size_t kPieceBytes = std::size_t{32} << 10;

  // One reader's way through a body. Readers of the same string share it, and it counts once.
  class Transfer {
   public:
    Transfer(BodiesInFlight& bodies, std::shared_ptr<const std::string> bytes);
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;
    ~Transfer();

    [[nodiscard]] std::size_t bytes_left() const { return size_ - sent_; }
    // A copy, since sending it may take long. Nothing once the body has been dropped.
    std::optional<std::string> next_piece();

   private:
    BodiesInFlight& bodies_;
    std::size_t size_;
    std::size_t sent_ = 0;
    std::list<Body>::iterator body_;
  };

  explicit BodiesInFlight(std::size_t max_bytes) : max_bytes_(max_bytes) {}

 private:
  void drop_stalest_past_limit();

  std::size_t max_bytes_;
  std::mutex mutex_;
  std::list<Body> bodies_;  // the one that moved last comes first; a dropped one has no bytes
};

}  // namespace jvmpulse
