#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "exporter/record/database.h"
#include "exporter/record/record_rows.h"

namespace jvmpulse {

// How long before an incident's opening something of this kind still shows its cause, in seconds.
constexpr double lead_of(AttachmentKind kind) { return kind == AttachmentKind::kMemory ? 900 : 15; }

// A record's file, if there is one, with newer rows from memory laid over it. For one thread.
class RecordView final : public RecordReader {
 public:
  explicit RecordView(const Database* file, RecordRows memory = {})
      : file_(file), memory_(std::move(memory)) {}

  RecordExtent extent() const override;
  std::vector<RecordedLife> lives(const RecordQuery& query) const override;
  std::vector<Incident> incidents(const RecordQuery& query) const override;
  std::optional<std::string> attachment(const std::string& id) const override;
  RecordedHistory history(const RecordQuery& query, std::size_t most_steps) const override;

 private:
  std::vector<RecordedLife> bare_lives(const RecordQuery& query) const;
  // Oldest first.
  std::vector<Attachment> attachments_of(const std::string& life) const;

  const Database* file_;
  RecordRows memory_;
};

// Opens a record's file for reading, whether or not a server writes it. Throws RecordError.
Database open_record_file(const std::string& path);

}  // namespace jvmpulse
