import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.management.ThreadInfo;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads in every state, locks, executors and buffers, with the JVM's own account of them.
 *
 * It takes commands on standard input: allocate, deadlock, gc, rename or report. Each is answered with
 * lines of tab-separated fields, from the management beans, and then "end".
 */
public class Staged {
  static class Ledger {}

  static class Account {}

  interface Task {
    void run() throws Exception;
  }

  static final List<Object> kept = new ArrayList<>();
  static final CountDownLatch never = new CountDownLatch(1);
  static final CountDownLatch mayAllocate = new CountDownLatch(1);
  static final CountDownLatch mayDeadlock = new CountDownLatch(1);
  static final CountDownLatch haveAllocated = new CountDownLatch(2);
  static volatile Object sink;

  static Thread start(String name, Task task) {
    Thread thread = new Thread(() -> {
      try {
        task.run();
      } catch (Exception error) {
        throw new IllegalStateException(error);
      }
    }, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Takes `first` now and `second` on command. Each is a ReentrantLock, or else used as a monitor. */
  static void takeInOrder(String name, Object first, Object second) throws InterruptedException {
    CountDownLatch holds = new CountDownLatch(1);
    start(name, () -> holding(first, () -> {
      holds.countDown();
      mayDeadlock.await();
      holding(second, never::await);
    }));
    holds.await();
  }

  static void holding(Object lock, Task task) throws Exception {
    if (lock instanceof ReentrantLock) {
      ((ReentrantLock) lock).lock();
      task.run();
    } else {
      synchronized (lock) {
        task.run();
      }
    }
  }

  static void executor(String name, int workers, int stuckTasks) {
    AtomicInteger count = new AtomicInteger();
    ExecutorService executor = Executors.newFixedThreadPool(workers, task -> {
      Thread thread = new Thread(task, name + count.incrementAndGet());
      thread.setDaemon(true);
      return thread;
    });
    for (int i = 0; i < workers; i++) executor.submit(() -> {});
    for (int i = 0; i < stuckTasks; i++) executor.submit(() -> { never.await(); return null; });
    kept.add(executor);
  }

  static void stage() throws Exception {
    for (int i = 1; i <= 3; i++) start("elasticsearch[node][search][T#" + i + "]", never::await);
    for (int i = 1; i <= 2; i++) start("elasticsearch[node][write][T#" + i + "]", () -> Thread.sleep(1L << 40));
    start("Gr\u00f6\u00dfenpr\u00fcfung-l\u00e4uft", () -> LockSupport.parkNanos(1L << 60));
    start("\u6ce8\u6587\u51e6\u7406-\ud83d\ude80-worker", () -> holding(Staged.class, Staged.class::wait));
    start("accepting-connections", () -> new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress()).accept());

    Ledger ledger = new Ledger();
    CountDownLatch held = new CountDownLatch(1);
    start("ledger-nightly-closing", () -> holding(ledger, () -> { held.countDown(); never.await(); }));
    held.await();
    for (int i = 1; i <= 5; i++) start("ledger-booking-clerk-" + i, () -> holding(ledger, () -> {}));

    for (int megabytes : new int[] {20, 60}) {
      start(megabytes == 20 ? "allocating-a-little" : "allocating-a-lot", () -> {
        mayAllocate.await();
        for (int i = 0; i < megabytes * 1024; i++) sink = new byte[1008];
        haveAllocated.countDown();
        never.await();
      });
    }

    Object[][] pairs = {{new Account(), new Account()}, {new ReentrantLock(), new ReentrantLock()},
                        {new Account(), new ReentrantLock()}};
    String[] kinds = {"monitors", "locks", "mixed"};
    for (int i = 0; i < pairs.length; i++) {
      takeInOrder("transfer-" + kinds[i] + "-forward", pairs[i][0], pairs[i][1]);
      takeInOrder("transfer-" + kinds[i] + "-backward", pairs[i][1], pairs[i][0]);
    }

    executor("overloaded-executor-", 4, 11);
    executor("half-busy-executor-", 4, 2);

    for (int i = 1; i <= 3; i++) kept.add(ByteBuffer.allocateDirect(i << 20));
    File file = File.createTempFile("staged", ".bin");
    try (RandomAccessFile opened = new RandomAccessFile(file, "rw")) {
      kept.add(opened.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 123456));
    }
    file.delete();
  }

  static void print(Object... fields) throws Exception {
    StringBuilder line = new StringBuilder();
    for (Object field : fields) line.append(field).append('\t');
    System.out.write(line.append('\n').toString().getBytes("UTF-8"));
  }

  static void report() throws Exception {
    com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds())) {
      if (thread == null) continue;
      print("thread", thread.getThreadName(), thread.getThreadState(),
            threads.getThreadAllocatedBytes(thread.getThreadId()));
    }
    long[] deadlocked = threads.findDeadlockedThreads();
    if (deadlocked != null) {
      for (ThreadInfo thread : threads.getThreadInfo(deadlocked)) {
        print("deadlocked", thread.getThreadName(), thread.getLockOwnerName());
      }
    }
    for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
      print("buffers", pool.getName(), pool.getCount(), pool.getMemoryUsed());
    }
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      MemoryUsage usage = pool.getUsage();
      print("memory", pool.getName(), usage.getUsed(), usage.getCommitted(), usage.getMax());
    }
    print("processors", Runtime.getRuntime().availableProcessors());
  }

  public static void main(String[] arguments) throws Exception {
    stage();
    Thread renamed = start("not-yet-renamed-thread", never::await);
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
    for (String command = "ready"; command != null; command = commands.readLine()) {
      if (command.equals("allocate")) {
        mayAllocate.countDown();
        haveAllocated.await();
      }
      if (command.equals("deadlock")) mayDeadlock.countDown();
      if (command.equals("gc")) System.gc();
      if (command.equals("rename")) renamed.setName("renamed-by-another-thread");
      if (command.equals("report")) report();
      System.out.println("end");
    }
  }
}
