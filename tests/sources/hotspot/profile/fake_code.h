#pragma once

#include <elf.h>

#include <cstddef>
#include <map>
#include <memory>
#include <string>

#include "sources/hotspot/profile/sample_unwinder.h"
#include "tests/sources/hotspot/fake_library.h"

namespace jvmpulse::hotspot {

// The code cache of a JVM: an interpreter, a stub, and the compiled methods `outer` and `inner`.
class FakeCode {
 public:
  // Offsets in the code of each compiled method. From kLeafReturn on, it runs `inlined`.
  static constexpr Address kAfterPush = 1, kPrologue = 5, kBody = 20, kReturn = 40, kLeafReturn = 60,
                           kPop = 80;
  static constexpr std::size_t kFrameWords = 4;
  static constexpr Address kLibrary = 0x7000'0000;

  // The instructions are those of x86-64. A test of another CPU writes its own over them.
  explicit FakeCode(Elf64_Half cpu = EM_X86_64) : machine(cpu) {
    define_tables();
    for (const char* name : {"main", "outer", "inner", "inlined", "interpreted"}) add_method(name);
    stub = add_blob("StubRoutines", 0) + kHeader;
    call_stub = stub + 100;
    library_.define_static("StubRoutines::_call_stub_return_address", call_stub);
    add_interpreter();
    inner = add_compiled("inner", stub);
    outer = add_compiled("outer", inner);
    address_ = library_.publish();
    image.put<Elf64_Half>(address_ + offsetof(Elf64_Ehdr, e_machine), machine);
  }

  void end_prologue(Address code, Address offset) {
    library_.set(code - kHeader, "CodeBlob::_frame_complete_offset", offset);
  }

  // Throws Misread if the image is damaged.
  UnwoundSample unwind(const ThreadSample& sample, Address stack_base) const {
    MemoryReader memory(image, kAllowance);
    TablePool pool;
    const HotSpotJvm jvm(owned_image_, address_, VmTables::read(memory, address_, pool), {});
    CodeMap code(memory, jvm);
    FrameWalker walker(memory, jvm, code);
    return SampleUnwinder(memory, jvm, code, walker).unwind(sample, stack_base);
  }

  // "inner outer main .", where "." is the root, "..." a cut and "?" a failure.
  std::string names_in(const ThreadSample& sample, Address stack_base) const {
    using End = UnwoundSample::End;
    const UnwoundSample unwound = unwind(sample, stack_base);
    std::string names;
    for (const StackFrame& frame : unwound.stack) names += frame.method->name + ' ';
    return names + (unwound.end == End::kRoot ? "." : unwound.end == End::kCut ? "..." : "?");
  }

 private:
  static constexpr std::size_t kAllowance = 20'000;
  static constexpr unsigned kSegmentShift = 9;
  static constexpr std::size_t kSegments = 8, kBlockHeader = 8, kHeader = 160, kCodeletSize = 64;

  void define_tables() {
    library_.define("VirtualSpace", {"_low", "_high_boundary"});
    library_.define("CodeHeap", {"_memory", "", "_segmap", "", "_log2_segment_size"});
    library_.define("HeapBlock", {"Header::_used"});
    library_.define("CodeBlob", {"_name", "_size", "_frame_size", "_frame_complete_offset", "_code_offset"});
    library_.define("nmethod", {"", "", "", "", "", "_method", "_compile_id", "_state", "_orig_pc_offset",
                                "_deoptimize_offset", "_scopes_data_offset", "_scopes_pcs_offset",
                                "_dependencies_offset", "_metadata_offset", "_oops_offset"});
    library_.define("PcDesc", {"_pc_offset", "_scope_decode_offset"});
    library_.define("Method", {"_constMethod", "_access_flags"});
    library_.define("ConstMethod",
                    {"_constants", "_constMethod_size", "_flags", "_code_size", "_name_index"});
    library_.define("ConstantPool", {"_pool_holder", "_source_file_name_index"});
    library_.define("Klass", {"_name"});
    library_.define("InstanceKlass", {"", "_constants", "_methods"});
    library_.define("Symbol", {"_length", "_body", ""});
    library_.define("JavaCallWrapper", {"_anchor"});
    library_.define("JavaFrameAnchor", {"_last_Java_sp", "_last_Java_pc", "_last_Java_fp"});
    library_.define("StubQueue", {"_stub_buffer", "_number_of_stubs"});
    library_.define("InterpreterCodelet", {"_size", "_description"});
    library_.constants["Location::narrowoop"] = 9;

    next_block_ = image.allocate(kSegments << kSegmentShift);
    const Address heap = library_.make("CodeHeap");
    image.put(heap, next_block_);
    image.put(heap + 8, next_block_ + (kSegments << kSegmentShift));
    library_.set(heap, "CodeHeap::_segmap", image.allocate(kSegments));
    library_.set(heap, "CodeHeap::_log2_segment_size", kSegmentShift);
    library_.define_static("CodeCache::_heap", heap);
  }

  Address make(const std::string& type, const std::map<std::string, std::uint64_t>& fields,
               std::size_t more = 0) {
    const Address address = image.allocate(library_.sizes.at(type) + more);
    for (const auto& [name, value] : fields) library_.set(address, name, value);
    return address;
  }
  Address symbol(const std::string& text) {
    const Address address = make("Symbol", {{"Symbol::_length", text.size()}});
    image.write(address + 8, text);
    return address;
  }

  void add_method(const std::string& name) {
    const Address pool = make("ConstantPool", {}, 8);
    image.put(pool + library_.sizes.at("ConstantPool"), symbol(name));
    library_.set(
        pool, "ConstantPool::_pool_holder",
        make("InstanceKlass", {{"Klass::_name", symbol("Shop")}, {"InstanceKlass::_constants", pool}}));
    const Address constant =
        make("ConstMethod", {{"ConstMethod::_constants", pool}, {"ConstMethod::_code_size", 8}}, 8);
    methods[name] = {make("Method", {{"Method::_constMethod", constant}}),
                     constant + library_.sizes.at("ConstMethod")};
  }

  // Each takes one segment.
  Address add_blob(const std::string& name, std::size_t frame_words) {
    image.put(next_block_, 1);
    const Address blob = next_block_ + kBlockHeader;
    next_block_ += Address{1} << kSegmentShift;
    library_.set(blob, "CodeBlob::_name", image.text(name));
    library_.set(blob, "CodeBlob::_size", next_block_ - blob);
    library_.set(blob, "CodeBlob::_frame_size", frame_words);
    library_.set(blob, "CodeBlob::_code_offset", kHeader);
    return blob;
  }

  void add_interpreter() {
    const Address first = add_blob("Interpreter", 0) + kHeader;
    library_.define_static(
        "AbstractInterpreter::_code",
        make("StubQueue", {{"StubQueue::_stub_buffer", first}, {"StubQueue::_number_of_stubs", 2}}));
    method_entry = first + kCodeletSize / 2;
    interpreter = method_entry + kCodeletSize;
    image.put(first, kCodeletSize);
    image.put(first + 8, image.text("method entry point (kind = zerolocals)"));
    image.put(first + kCodeletSize, kCodeletSize);
  }

  Address add_compiled(const std::string& name, Address callee) {
    const Address blob = add_blob("nmethod", kFrameWords);
    const Address code = blob + kHeader;
    image.put<std::uint8_t>(code + kAfterPush - 1, 0x55);
    image.put<std::uint8_t>(code + kReturn - 5, 0xe8);
    image.put<std::uint32_t>(code + kReturn - 4, static_cast<std::uint32_t>(callee - code - kReturn));
    image.write(code + kLeafReturn - 3, "\x41\xff\xd2");
    image.put<std::uint8_t>(code + kPop, 0x5d);

    const Address metadata = image.word(methods.at(name).address);
    image.word(methods.at("inlined").address);
    const Address scopes =
        image.text({"\0"
                    "\0\1\1\0\0\0"
                    "\1\2\1\0\0\0",
                    13});
    const Address descs = image.allocate(0);
    for (const Address word : {~Address{0}, Address{0}, kReturn, Address{1}, kLeafReturn + 10, Address{7}})
      image.word(word);
    const std::map<std::string, std::uint64_t> fields{
        {"CodeBlob::_frame_complete_offset", kPrologue + 5},
        {"nmethod::_method", methods.at(name).address},
        {"nmethod::_metadata_offset", metadata - blob},
        {"nmethod::_scopes_data_offset", scopes - blob},
        {"nmethod::_scopes_pcs_offset", descs - blob},
        {"nmethod::_dependencies_offset", image.allocate(0) - blob}};
    for (const auto& [field, value] : fields) library_.set(blob, field, value);
    return code;
  }

  std::shared_ptr<MemoryImage> owned_image_ = std::make_shared<MemoryImage>();
  FakeLibrary library_{*owned_image_};
  Address address_ = 0;
  Address next_block_ = 0;

 public:
  struct FakeMethod {
    Address address = 0;
    Address bytecode = 0;
  };

  Elf64_Half machine;
  MemoryImage& image = *owned_image_;
  std::map<std::string, FakeMethod> methods;
  Address stub = 0, call_stub = 0, method_entry = 0, interpreter = 0, outer = 0, inner = 0;
};

// A thread that runs that code. It begins in the interpreted method `main`.
class FakeThread {
 public:
  static constexpr Address kBase = 0x5000'0000;

  explicit FakeThread(const FakeCode& code) : code_(code) {
    grow(4);
    const Address wrapper = sp();
    enter_native(FakeCode::kLibrary);
    grow(code.machine == EM_AARCH64 ? 7 : 5);
    push(wrapper);
    enter_interpreted(code.call_stub, "main");
  }

  Address sp() const { return kBase - stack.size(); }
  void push(std::uint64_t word) { stack.insert(0, reinterpret_cast<const char*>(&word), sizeof word); }
  void grow(std::size_t words) { stack.insert(0, 8 * words, '\0'); }

  // Each takes the return address.
  void enter_native(Address from) {
    push(from);
    push(fp);
    fp = sp();
  }
  void enter_compiled(Address from) {
    push(from);
    push(fp);
    grow(FakeCode::kFrameWords - 2);
  }
  void enter_interpreted(Address from, const std::string& name) {
    const Address caller_sp = sp();
    enter_native(from);
    const auto& method = code_.methods.at(name);
    for (const Address word : {caller_sp, Address{0}, method.address}) push(word);
    grow(3);
    push(method.bytecode);
    grow(1);
  }

  ThreadSample at(Address pc) const { return {.fp = fp, .sp = sp(), .pc = pc, .stack = stack}; }

  std::string stack;
  Address fp = 0;

 private:
  const FakeCode& code_;
};

}  // namespace jvmpulse::hotspot
