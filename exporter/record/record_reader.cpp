#include "exporter/record/record_reader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <mutex>

#include "base/file.h"
#include "exporter/record/record_folder.h"
#include "exporter/record/record_tables.h"
#include "exporter/record/record_view.h"

namespace jvmpulse {
namespace {

class RecordFileReader final : public RecordReader {
 public:
  explicit RecordFileReader(const std::string& path) : path_(path), file_(open_record_file(path)) {}

  RecordExtent extent() const override {
    const std::scoped_lock lock(mutex_);
    RecordExtent extent = view_.extent();
    extent.is_live = is_record_being_written(path_);
    return extent;
  }
  std::vector<RecordedLife> lives(const RecordQuery& query) const override {
    const std::scoped_lock lock(mutex_);
    return view_.lives(query);
  }
  std::vector<Incident> incidents(const RecordQuery& query) const override {
    const std::scoped_lock lock(mutex_);
    return view_.incidents(query);
  }
  std::optional<std::string> attachment(const std::string& id) const override {
    const std::scoped_lock lock(mutex_);
    return view_.attachment(id);
  }
  RecordedHistory history(const RecordQuery& query, std::size_t most_steps) const override {
    const std::scoped_lock lock(mutex_);
    return view_.history(query, most_steps);
  }

 private:
  std::string path_;
  mutable std::mutex mutex_;
  Database file_;
  RecordView view_{&file_};
};

// SQLite's own words for these would not name the cause.
void require_readable_file(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0 || ::faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) != 0) {
    const Problem problem = problem_from_errno(errno, path);
    throw RecordError(problem.reason, problem.detail);
  }
  if (!S_ISREG(status.st_mode)) throw RecordError(Reason::kNotRegularFile, path + ": not a regular file");
}

}  // namespace

Database open_record_file(const std::string& path) {
  require_readable_file(path);
  {
    Database file(path,
                  is_record_being_written(path) ? Database::Access::kRead : Database::Access::kReadAlone);
    if (has_record_tables(file)) return file;
  }
  // A server has only just made it.
  Database empty(path, Database::Access::kInMemory);
  create_record_tables(empty);
  return empty;
}

std::unique_ptr<RecordReader> open_record(const std::string& path) {
  std::error_code unknown;
  const bool is_folder = std::filesystem::is_directory(path, unknown);
  return std::make_unique<RecordFileReader>(
      is_folder ? (std::filesystem::path(path) / kRecordFileName).string() : path);
}

}  // namespace jvmpulse
