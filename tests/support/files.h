#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>

namespace jvmpulse {

std::filesystem::path source_path(const std::string& relative);
// The corpus of logs that is not part of the repository; a test that needs it skips without it.
std::optional<std::filesystem::path> corpus_path();
std::string read_text(const std::filesystem::path& path);

// A temporary folder with the files that a test declares.
class FileTree {
 public:
  FileTree(std::initializer_list<std::pair<std::string, std::string>> files = {});
  FileTree(const FileTree&) = delete;
  FileTree& operator=(const FileTree&) = delete;
  ~FileTree();

  // Makes the folders on the way. An existing file is rewritten in place.
  void write(const std::string& name, const std::string& content) const;
  void append(const std::string& name, const std::string& content) const;
  void link(const std::string& name, const std::string& target) const;
  void remove(const std::string& name) const;
  std::string path(const std::string& name = "") const;

 private:
  std::filesystem::path prepared(const std::string& name) const;

  std::filesystem::path root_;
};

}  // namespace jvmpulse
