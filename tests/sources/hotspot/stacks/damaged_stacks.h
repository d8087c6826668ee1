#pragma once

#include <array>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "tests/sources/hotspot/stacks/recorded_jvm.h"

namespace jvmpulse::hotspot {

// Reads a recorded JVM while a script damages it. Only Misread may be thrown, and only clean names come out.
class DamagedStacks {
 public:
  explicit DamagedStacks(const std::string& path) : image_(std::make_shared<RecordedJvm>(path)) {
    MemoryReader memory(*image_);
    TablePool pool;
    tables_ = VmTables::read(memory, image_->library, pool);
    flags_ = read_flags(memory, tables_);
    add_target(0);
    for (const Address thread : NativeThreads(memory, tables_).list({}, true)) add_target(thread);
  }

  // The first byte chooses one thread, or the whole dump. Each further 8 bytes overwrite a word which that
  // reads, with a number or a pointer.
  void run(std::string_view script) {
    if (script.empty()) return;
    const Target& target = targets_.at(static_cast<unsigned char>(script[0]) % targets_.size());
    std::vector<std::pair<Address, std::uint64_t>> undo;
    for (std::size_t at = 1; at + 8 <= script.size() && undo.size() < 64; at += 8) {
      const Address place = target.words[value_at<std::uint16_t>(script, at + 2) % target.words.size()];
      const std::uint64_t value = value_at<std::uint32_t>(script, at + 4);
      const unsigned shift = value_at<std::uint8_t>(script, at + 1) % 64U;
      const Address other = target.words[value % target.words.size()];
      const std::uint64_t old = word_at(place);
      const std::array<std::uint64_t, 6> values{old ^ (value % 256) << shift,
                                                old + value % 256 - 128,
                                                value << shift,
                                                0 - value % 256,
                                                other,
                                                word_at(other)};
      undo.emplace_back(place, old);
      image_->write_word(place, values.at(value_at<std::uint8_t>(script, at) % values.size()));
    }
    for (const ThreadStack& thread : read(target.thread)) demand_clean(thread);
    for (; !undo.empty(); undo.pop_back()) image_->write_word(undo.back().first, undo.back().second);
  }

  std::size_t stacks_read = 0;
  std::size_t stacks_refused = 0;

 private:
  static constexpr std::size_t kSmallAllowance = 50'000;

  struct Target {
    Address thread = 0;  // 0 for the whole dump
    std::vector<Address> words;
  };

  void add_target(Address thread) {
    std::set<Address> words;
    image_->before_read = [&](const Extent& extent) {
      for (Address word = extent.address / 8 * 8; word < extent.address + extent.size; word += 8)
        words.insert(word);
    };
    read(thread);
    image_->before_read = nullptr;
    std::erase_if(words, [&](Address word) { return word_at(word) == 0; });
    targets_.push_back({thread, {words.begin(), words.end()}});
  }

  std::uint64_t word_at(Address address) const {
    std::string bytes(8, '\0');
    image_->read_own(address, bytes);
    return value_at<std::uint64_t>(bytes, 0);
  }

  std::vector<ThreadStack> read(Address thread) {
    const auto jvm = std::make_shared<const HotSpotJvm>(image_, image_->library, tables_, flags_);
    const auto threads = attempt([&] { return thread == 0 ? read_all(jvm) : read_one(*jvm, thread); });
    return threads.optional().value_or(std::vector<ThreadStack>());
  }

  std::vector<ThreadStack> read_all(const std::shared_ptr<const HotSpotJvm>& jvm) {
    DumpReader reader(jvm, *image_, DumpDetail::kFull, kSmallAllowance);
    ThreadDump dump = read_whole_dump(reader);
    if (VirtualThreads* all = dump.known_virtual_threads()) {
      std::ranges::move(all->sample, std::back_inserter(dump.threads));
    }
    return std::move(dump.threads);
  }

  std::vector<ThreadStack> read_one(const HotSpotJvm& jvm, Address thread) {
    StackTools tools(jvm, kSmallAllowance, true);
    PlatformStacks stacks(tools, *image_);
    tools.begin_batch();
    std::vector<ThreadStack> threads;
    auto reading = stacks.read(thread);
    if (reading) threads.push_back(std::move(reading->thread.shown));
    if (reading && reading->mounted) threads.push_back(std::move(reading->mounted->shown));
    return threads;
  }

  void demand_clean(const ThreadStack& thread) {
    ++(thread.stack ? stacks_read : stacks_refused);
    std::set<std::string_view> names{thread.name};
    if (thread.waits_for) names.insert(thread.waits_for->lock.type);
    const JavaStack none;
    for (const StackFrame& frame : thread.stack ? *thread.stack : none) {
      names.insert({frame.method->class_name, frame.method->name, frame.method->source_file});
    }
    for (const auto& [frame, lock] : thread.held_monitors) {
      if (frame >= thread.stack->size()) throw std::logic_error("a lock in no frame");
      names.insert(lock.type);
    }
    for (const std::string_view name : names) {
      if (name.size() > MethodReader::kLongestName || printable(name) != name)
        throw std::logic_error("an unclean name");
    }
  }

  std::shared_ptr<RecordedJvm> image_;
  VmTables tables_;
  FlagTable flags_;
  std::vector<Target> targets_;
};

}  // namespace jvmpulse::hotspot
