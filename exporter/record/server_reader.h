#pragma once

#include <functional>
#include <memory>
#include <string>

#include "exporter/record/record_queue.h"
#include "exporter/record/record_reader.h"

namespace jvmpulse {

// A server's own record: its file as far as that can be read, and all that is still in memory.
class ServerRecordReader final : public RecordReader {
 public:
  // The rows that are not even in the queue yet. History is wanted only of the lives that fit a query.
  using CurrentRows = std::function<RecordRows(const RecordQuery* history)>;

  // `file` is empty if there is none.
  ServerRecordReader(std::string file, std::shared_ptr<RecordQueue> queue, CurrentRows current);

  RecordExtent extent() const override;
  std::vector<RecordedLife> lives(const RecordQuery& query) const override;
  std::vector<Incident> incidents(const RecordQuery& query) const override;
  std::optional<std::string> attachment(const std::string& id) const override;
  RecordedHistory history(const RecordQuery& query, std::size_t most_steps) const override;

 private:
  class Turn;

  template <typename Question>
  auto answer(Question question, const RecordQuery* history = nullptr) const;
  template <typename Question>
  auto answer_with_file(Question question, const RecordRows& memory) const;
  bool may_read_file() const;

  std::string file_;
  std::shared_ptr<RecordQueue> queue_;
  CurrentRows current_;
  std::shared_ptr<Turn> turn_;
};

}  // namespace jvmpulse
