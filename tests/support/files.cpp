#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace jvmpulse {

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(JVMPULSE_SOURCE_DIR) / relative;
}

std::optional<std::filesystem::path> corpus_path() {
  const char* configured = std::getenv("JVMPULSE_SHARED_DIR");  // NOLINT(concurrency-mt-unsafe): none sets it
  const auto corpus = (configured != nullptr ? configured : source_path("../shared")) / "corpus";
  return std::filesystem::is_directory(corpus) ? std::optional(corpus) : std::nullopt;
}

std::string read_text(const std::filesystem::path& path) {
  const std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

FileTree::FileTree(std::initializer_list<std::pair<std::string, std::string>> files) {
  std::string pattern = std::filesystem::temp_directory_path() / "jvmpulse-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  root_ = pattern;
  for (const auto& [name, content] : files) write(name, content);
}

FileTree::~FileTree() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::filesystem::path FileTree::prepared(const std::string& name) const {
  std::filesystem::create_directories((root_ / name).parent_path());
  return root_ / name;
}

void FileTree::write(const std::string& name, const std::string& content) const {
  std::ofstream(prepared(name), std::ios::binary) << content;
}

void FileTree::append(const std::string& name, const std::string& content) const {
  std::ofstream(prepared(name), std::ios::binary | std::ios::app) << content;
}

void FileTree::link(const std::string& name, const std::string& target) const {
  std::filesystem::create_symlink(target, prepared(name));
}

void FileTree::remove(const std::string& name) const { std::filesystem::remove_all(root_ / name); }

std::string FileTree::path(const std::string& name) const { return name.empty() ? root_ : root_ / name; }

}  // namespace jvmpulse
