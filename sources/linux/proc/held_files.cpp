#include "sources/linux/proc/held_files.h"

#include <array>

namespace jvmpulse {
namespace {

// The kernel makes such a file's whole text at once, so a read that leaves room in the buffer has it all.
Result<std::string> read_generated(const File& file) {
  std::array<char, 8192> buffer;
  const auto text = file.read_at(0, buffer);
  if (!text) return text.problem();
  return text->size() < buffer.size() ? std::string(*text) : file.read_all();
}

}  // namespace

std::unique_ptr<HeldFile> HeldFile::try_hold(File file, const Host& host) {
  if (host.spare_descriptors->fetch_sub(1) > 0) {
    return std::make_unique<HeldFile>(std::move(file), host.spare_descriptors);
  }
  ++*host.spare_descriptors;
  return nullptr;
}

Result<std::string> PolledFiles::read(const Directory& directory, const std::string& name) {
  std::unique_ptr<HeldFile>& held = held_[{&directory, name}];
  if (held) {
    if (auto text = read_generated(held->file())) return text;
    held.reset();
  }
  auto file = directory.open_kernel_file(name);
  if (!file) return file.problem();
  auto text = read_generated(*file);
  if (text && file->is_generated()) held = HeldFile::try_hold(std::move(*file), *host_);
  return text;
}

}  // namespace jvmpulse
