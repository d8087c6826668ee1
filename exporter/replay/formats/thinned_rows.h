#pragma once

#include <cstddef>
#include <vector>

namespace jvmpulse {

// Every row up to a limit. Past it, each row stands for a group of neighbours: `Row::absorb` keeps what
// matters of the next one.
template <typename Row>
class ThinnedRows {
 public:
  explicit ThinnedRows(std::size_t limit) : limit_(limit / 2 * 2) {}

  void add(const Row& row) {
    if (added_++ % group_size_ != 0) return rows_.back().absorb(row);
    if (rows_.size() == limit_) halve();
    rows_.push_back(row);
  }

  const std::vector<Row>& rows() const { return rows_; }
  std::size_t group_size() const { return group_size_; }

 private:
  void halve() {
    for (std::size_t pair = 0; pair < limit_ / 2; ++pair) {
      rows_[2 * pair].absorb(rows_[2 * pair + 1]);
      rows_[pair] = rows_[2 * pair];
    }
    rows_.resize(limit_ / 2);
    group_size_ *= 2;
  }

  std::size_t limit_;
  std::size_t group_size_ = 1;
  std::size_t added_ = 0;
  std::vector<Row> rows_;
};

}  // namespace jvmpulse
