#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "sources/hotspot/memory/memory.h"
#include "sources/hotspot/stacks/java_stack.h"

namespace jvmpulse::hotspot {

// HotSpot's Method.
struct Method {
  struct Line {
    std::uint32_t bci = 0;
    int number = 0;
  };

  bool has_bytecode_at(Address place) const { return place - bytecode < bytecode_size; }
  // 0 if the class has no line numbers.
  int line_at(std::uint32_t bci) const;

  std::shared_ptr<const JavaMethod> name;
  Address holder = 0;  // its Klass
  Address bytecode = 0;
  std::uint32_t bytecode_size = 0;
  std::vector<Line> lines;  // by bci; those of one bci in the order of the class file
  // All that it was made from. It holds for as long as these extents have these bytes.
  std::vector<Extent> sources;
  std::string source_bytes;
};

// A piece of the code cache.
struct Blob {
  enum class Kind {
    kCompiled,
    kNativeWrapper,
    kInterpreter,
    kUpcall,  // by which foreign code calls Java
    kStub,
  };
  struct PcDesc {
    std::int32_t pc_offset = 0;
    std::uint32_t scope = 0;  // an offset in `scopes`; 0 for none
  };
  // Code is freed and its address used again, but never with the same compile id.
  struct Identity {
    Address address = 0;
    Address name = 0;
    std::uint32_t size = 0;
    std::uint32_t compile_id = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the comparison with 0 for a pointer's
    auto operator<=>(const Identity&) const = default;
  };

  bool has_method() const { return kind == Kind::kCompiled || kind == Kind::kNativeWrapper; }
  bool is_deopt_handler(Address pc) const {
    return kind == Kind::kCompiled && (pc == deopt_handler || pc == deopt_handler_of_handles);
  }

  Identity identity;
  Kind kind = Kind::kStub;
  Address code = 0;
  Address frame_complete = 0;    // the end of the prologue
  std::uint64_t frame_size = 0;  // in bytes, with the return address; 0 for a stub that does not say
  Address method = 0;
  std::uint64_t anchor_offset = 0;  // of an upcall, from its sp

  // Of compiled code.
  Address deopt_handler = 0;
  Address deopt_handler_of_handles = 0;
  std::uint64_t original_pc_offset = 0;  // from the sp of a deoptimized frame
  std::vector<PcDesc> pc_descs;
  Extent scopes;
  Address metadata = 0;
  Address constants = 0;
};

// Where a compiled frame keeps an object that it has locked.
struct LockPlace {
  enum class Kind { kStackSlot, kFramePointer, kConstant };

  Kind kind = Kind::kStackSlot;
  bool is_narrow = false;
  std::uint64_t at = 0;  // bytes from the frame's sp, or the address of the constant
};

// One Java frame of compiled code.
struct Scope {
  std::shared_ptr<const JavaMethod> method;
  int line = 0;
  std::vector<LockPlace> locks;  // the newest first
};

// The innermost first. Never empty.
using Scopes = std::vector<Scope>;

// The code that any reader has met, so that it is decoded once. Any thread may use it. A reader checks that
// what it finds here still holds. When it grows beyond kMostBytes, all is forgotten.
class KnownCode {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{6} << 20U;

  // Each gives null for what is not known.
  std::shared_ptr<const Method> find_method(Address address) const;
  std::shared_ptr<const Blob> find_blob(const Blob::Identity& identity) const;
  std::shared_ptr<const Scopes> find_scopes(const Blob& blob, std::uint32_t offset) const;

  void add(Address address, std::shared_ptr<const Method> method);
  void add(std::shared_ptr<const Blob> blob);
  void add(const Blob& blob, std::uint32_t offset, std::shared_ptr<const Scopes> scopes);

 private:
  void make_room(std::size_t bytes);

  mutable std::mutex mutex_;
  std::map<Address, std::shared_ptr<const Method>> methods_;
  std::map<Blob::Identity, std::shared_ptr<const Blob>> blobs_;
  std::map<std::tuple<Blob::Identity, std::uint32_t>, std::shared_ptr<const Scopes>> scopes_;
  std::size_t bytes_ = 0;
};

}  // namespace jvmpulse::hotspot
