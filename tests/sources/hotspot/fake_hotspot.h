#pragma once

#include "sources/hotspot/hotspot_reader.h"
#include "tests/sources/hotspot/fake_heap.h"

namespace jvmpulse::hotspot {

// The memory of a JVM, with 1 MiB in direct buffers and 256 bytes of compiled code.
class FakeHotSpot : public KernelThreads {
 public:
  static constexpr std::uint64_t kRunnable = 0x5, kBlocked = 0x401, kParked = 0x291,
                                 kParkedWithTimeout = 0x2a1, kSleeping = 0xe1;

  struct Thread {
    int tid = 0;
    Address native = 0;
    Address object = 0;
  };

  explicit FakeHotSpot(Style its_style) : style(its_style) {
    define_threads();
    add_flags();
    add_code_heap();
    const std::string object = "java/lang/Object";
    heap.add_class(
        "java/lang/Thread", object,
        {{"name", 'L'}, {"eetop", 'J'}, {"threadStatus", 'I'}, {"parkBlocker", 'L'}, {"target", 'L'}});
    heap.add_class("java/util/concurrent/locks/Sync", object, {{"exclusiveOwnerThread", 'L'}});
    heap.add_class("java/util/concurrent/atomic/AtomicLong", object, {{"value", 'J'}});
    heap.add_class("java/util/concurrent/ThreadPoolExecutor$Worker", object,
                   {{"state", 'I'}, {"completedTasks", 'J'}, {"this$0", 'L'}});
    heap.add_class("Executor", object,
                   {{"ctl", 'I'}, {"maximumPoolSize", 'I'}, {"workQueue", 'L'}, {"count", 'I'}});
    heap.add_class("shop/Cart", object, {});
    bits = heap.make_mirror(heap.add_class(
        "java/nio/Bits", object, {{"COUNT", 'J'}, {"RESERVED_MEMORY", 'J'}, {"TOTAL_CAPACITY", 'L'}}, true));
    capacity = heap.make("java/util/concurrent/atomic/AtomicLong");
    heap.set(capacity, "value", 1 << 20);
    heap.link(bits, "TOTAL_CAPACITY", capacity);
    start("main");
    start("Reference Handler");
  }

  Result<std::shared_ptr<const HotSpotJvm>> open_shared(std::size_t allowance = MemoryReader::kAllowance) {
    if (address == 0) address = library.publish();
    TablePool pool;
    return HotSpotJvm::open(owned_image, address, pool, allowance);
  }
  Result<std::unique_ptr<HotSpotReader>> open(std::size_t allowance = MemoryReader::kAllowance) {
    const auto shared = open_shared(allowance);
    return shared ? HotSpotReader::open(*shared, *this, allowance) : shared.problem();
  }

  // `at` is the address of one that has ended, or 0.
  Thread start(const std::string& name, Address at = 0) {
    const Thread thread{++last_tid_, at != 0 ? at : library.make("JavaThread"),
                        heap.make("java/lang/Thread")};
    heap.link(thread.object, "name", heap.string(name));
    heap.set(thread.object, "eetop", thread.native);
    heap.set(thread.object, "threadStatus", kRunnable);
    set(thread, "_osthread", image.word(static_cast<std::uint64_t>(thread.tid)));
    set(thread, "_threadObj", heap.root(thread.object));
    if (style != Style::kOld) set(thread, "_monitor_owner_id", static_cast<std::uint64_t>(thread.tid));
    kernel_names[thread.tid] = name.substr(0, 15);
    threads_.push_back(thread.native);
    publish_list();
    return thread;
  }
  void end(const Thread& thread) {
    std::erase(threads_, thread.native);
    publish_list();
  }

  void set(const Thread& thread, const std::string& field, std::uint64_t value) {
    library.set(thread.native, "JavaThread::" + field, value);
  }
  void become(const Thread& thread, std::uint64_t status) {
    heap.set(thread.object, "threadStatus", status);
    set(thread, "_anchor", ++frames_);
  }
  // Returns the monitor. An `anonymous` holder has the object on its lock stack.
  Address block(const Thread& thread, const Thread& holder, bool anonymous = false) {
    const Address monitor = library.make("ObjectMonitor");
    const Address cart = heap.make("shop/Cart");
    library.set(monitor, "ObjectMonitor::_object", heap.root(cart));
    library.set(monitor, "ObjectMonitor::_owner",
                style == Style::kOld ? holder.native
                : anonymous          ? 1
                                     : static_cast<std::uint64_t>(holder.tid));
    if (anonymous && style != Style::kOld) {
      const std::uint64_t stack = library.fields.at("JavaThread::_lock_stack");
      image.put(holder.native + stack, stack + 16);
      image.put(holder.native + stack + 8, cart);
    }
    set(thread, "_current_pending_monitor", monitor);
    become(thread, kBlocked);
    return monitor;
  }
  // Returns the lock.
  Address park(const Thread& thread, const Thread& holder, std::uint64_t colour = FakeHeap::kGoodColour) {
    const Address lock = heap.make("java/util/concurrent/locks/Sync");
    heap.link(lock, "exclusiveOwnerThread", holder.object);
    heap.link(thread.object, "parkBlocker", lock, colour);
    become(thread, kParked);
    return lock;
  }
  Address make_executor(std::uint64_t workers, std::uint64_t queued) {
    const Address executor = heap.make("Executor");
    heap.set(executor, "ctl", 0xe0000000 | workers);
    heap.set(executor, "maximumPoolSize", workers);
    heap.set(executor, "count", queued);
    heap.link(executor, "workQueue", executor);
    return executor;
  }
  void employ(const Thread& thread, Address executor, bool busy) {
    const Address worker = heap.make("java/util/concurrent/ThreadPoolExecutor$Worker");
    heap.set(worker, "state", busy ? 1 : 0);
    heap.link(worker, "this$0", executor);
    heap.link(thread.object, "target", worker);
  }

  std::optional<int> tid_of(int own_tid) override { return own_tid; }
  bool is_asleep(int /*tid*/) override { return false; }
  std::string name_of(int tid) override { return kernel_names[tid]; }
  RanThreads::Tids take_those_that_ran() override { return ran; }

  Style style;
  std::shared_ptr<MemoryImage> owned_image = std::make_shared<MemoryImage>();
  MemoryImage& image = *owned_image;
  FakeLibrary library{image};
  FakeHeap heap{image, library, style};
  std::map<int, std::string> kernel_names;
  RanThreads::Tids ran;
  Address address = 0, bits = 0, capacity = 0, code = 0;

 private:
  void define_threads() {
    library.define("JavaThread",
                   {"_osthread", "_threadObj", "_next", "_current_pending_monitor", "_stack_base",
                    "_stack_size", "_anchor", "", "_thread_state", "_allocated", "_tlab", ""});
    library.fields["Thread::_allocated_bytes"] = library.fields.at("JavaThread::_allocated");
    library.fields["Thread::_tlab"] = library.fields.at("JavaThread::_tlab");
    library.define("ThreadLocalAllocBuffer", {"_start", "_top"});
    library.define("JavaFrameAnchor", {"_last_Java_sp", "_last_Java_pc"});
    library.define("OSThread", {"_thread_id"});
    library.define("ObjectMonitor", {"_owner", "_object"});
    library.define_static("Threads::_number_of_threads", 0);
    if (style == Style::kOld) {
      library.define_static("Threads::_thread_list", 0);
      library.define_static("ObjectSynchronizer::gBlockList", 0);
      return;
    }
    library.define("JavaThread", {"_monitor_owner_id", "_lock_stack", ""});
    library.define("LockStack", {"_top", "_base[0]"});
    library.define("ThreadsList", {"_length", "_threads"});
    library.define_static("ThreadsSMRSupport::_java_thread_list", 0);
    library.types["JavaThread::_threadObj"] = "OopHandle";
    library.constants["ObjectMonitor::ANONYMOUS_OWNER"] = 1;
  }

  void add_flags() {
    library.define("JVMFlag", {"_name", "_addr"});
    const std::vector<Address> rows{
        image.text("MaxHeapSize"),      image.word(1 << 30),
        image.text("MaxMetaspaceSize"), image.word(~std::uint64_t{}),
        image.text("UseZGC"),           image.word(style == Style::kZgc ? 1 : 0),
        image.text("OnError"),          image.word(image.text("curl -u admin:hunter2"))};
    const Address first = image.allocate(0);
    for (const Address cell : rows) image.word(cell);
    library.define_static("JVMFlag::flags", first);
    library.define_static("JVMFlag::numFlags", rows.size() / 2);
  }

  // Of 64-byte segments: 3 in use, 2 free, 1 in use, and 2 never used.
  void add_code_heap() {
    library.define("VirtualSpace", {"_low", "_high", "_high_boundary"});
    library.define("CodeHeap", {"_memory", "", "", "_segmap", "", "", "_log2_segment_size"});
    library.define("HeapBlock", {"Header::_length", "Header::_used"});
    code = image.allocate(512);
    for (const auto& [at, length, used] :
         std::vector<std::array<std::uint64_t, 3>>{{0, 3, 1}, {192, 2, 0}, {320, 1, 1}}) {
      image.put(code + at, length);
      image.put(code + at + 8, used);
    }
    const Address segments = image.word(0xffff000000000000);
    const Address first = image.allocate(0);
    for (const Address cell : std::vector<Address>{code, code + 512, code + 4096, segments, 0, 0, 6})
      image.word(cell);
    library.define_static("CodeCache::_heap", first);
  }

  void publish_list() {
    library.set(0, "Threads::_number_of_threads", threads_.size());
    if (style == Style::kOld) {
      for (std::size_t index = 0; index < threads_.size(); ++index) {
        library.set(threads_[index], "JavaThread::_next", index == 0 ? 0 : threads_[index - 1]);
      }
      library.set(0, "Threads::_thread_list", threads_.back());
      return;
    }
    const Address list = library.make("ThreadsList");
    library.set(list, "ThreadsList::_length", threads_.size());
    library.set(list, "ThreadsList::_threads", image.allocate(0));
    for (const Address thread : threads_) image.word(thread);
    library.set(0, "ThreadsSMRSupport::_java_thread_list", list);
  }

  std::vector<Address> threads_;
  int last_tid_ = 100;
  std::uint64_t frames_ = 0;
};

}  // namespace jvmpulse::hotspot
