import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Stages what each line of standard input asks for, and answers with lines of tab-separated fields and "end". */
public class Troubles {
  interface Task {
    void run() throws Exception;
  }

  static final List<Object> kept = new ArrayList<>();
  static final CountDownLatch never = new CountDownLatch(1);
  static volatile Object sink;

  static Runnable unchecked(Task task) {
    return () -> {
      try {
        task.run();
      } catch (Exception error) {
        throw new IllegalStateException(error);
      }
    };
  }

  static Executor named(String name) {
    return task -> new Thread(task, name).start();
  }

  static ExecutorService pool(String name, int workers) {
    AtomicInteger count = new AtomicInteger();
    return Executors.newFixedThreadPool(workers, task -> new Thread(task, name + count.incrementAndGet()));
  }

  /** By reflection, since this is compiled for Java 8. */
  static Executor threadsOf(String kind) throws Exception {
    if (kind.equals("platform")) return named("transfer");
    if (kind.equals("executor")) {
      return (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    }
    return task -> unchecked(() -> Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).run();
  }

  static Object lockOf(String kind) {
    return kind.equals("monitor") ? new Object() : new ReentrantLock();
  }

  static void holding(Object lock, Task task) throws Exception {
    if (lock instanceof ReentrantLock) {
      ((ReentrantLock) lock).lock();
      task.run();
      ((ReentrantLock) lock).unlock();
    } else {
      synchronized (lock) {
        task.run();
      }
    }
  }

  static void cross(Executor one, Executor other, Object first, Object second) throws Exception {
    CountDownLatch bothHold = new CountDownLatch(2);
    BlockingQueue<Thread> crossing = new LinkedBlockingQueue<>();
    Task announce = () -> { meet(bothHold); crossing.add(Thread.currentThread()); };
    one.execute(unchecked(() -> holding(first, () -> { announce.run(); holding(second, () -> {}); })));
    other.execute(unchecked(() -> holding(second, () -> { announce.run(); holding(first, () -> {}); })));
    for (Thread thread : new Thread[] {crossing.take(), crossing.take()}) {
      while (thread.getState() == Thread.State.RUNNABLE) Thread.sleep(1);
    }
  }

  static void meet(CountDownLatch latch) throws InterruptedException {
    latch.countDown();
    latch.await();
  }

  static void crossWithTimeouts() {
    ReentrantLock[] locks = {new ReentrantLock(), new ReentrantLock()};
    CountDownLatch bothHold = new CountDownLatch(2);
    for (int i = 0; i < 2; i++) {
      ReentrantLock own = locks[i];
      ReentrantLock others = locks[1 - i];
      named("patient").execute(unchecked(() -> holding(own, () -> { meet(bothHold); others.tryLock(10, TimeUnit.MINUTES); })));
    }
  }

  /** Many idle virtual threads, and some that keep taking turns at a lock and at a monitor. */
  static void healthyVirtualThreads() throws Exception {
    Executor executor = threadsOf("executor");
    BlockingQueue<Object> queue = new LinkedBlockingQueue<>();
    for (int i = 0; i < 2000; i++) executor.execute(unchecked(queue::take));
    for (Object lock : new Object[] {new Object(), new ReentrantLock()}) {
      for (int i = 0; i < 3; i++) {
        executor.execute(unchecked(() -> {
          for (;; Thread.sleep(1)) holding(lock, () -> Thread.sleep(20));
        }));
      }
    }
  }

  /** Every secret begins with "hush". Some threads have theirs from the start, and some for each request. */
  static void requests() throws Exception {
    String[] forms = {"Handling GET /reset?token=%s from 10.9.8.7", "OkHttp https://%s.example/pay", "qtp123-45 - /%s",
                      "%s@shop.example", "exec-7 %s", "tenant-%s-worker-2", "user=%s"};
    for (String form : forms) named(String.format(form, "hushmoney")).execute(unchecked(never::await));
    cross(named("Handling GET /pay?card=hushpay"), named("session-hushed"), new Object(), new Object());
    ExecutorService pool = pool("shop-worker-", 4);
    for (int i = 0; i < 4; i++) pool.execute(() -> {});
    kept.add(pool);
  }

  static void serve() {
    ExecutorService pool = (ExecutorService) kept.get(0);
    for (int i = 0; i < 4; i++) {
      pool.execute(() -> {
        for (int request = 0; ; request++) {
          Thread.currentThread().setName("hush" + (char) ('a' + request % 26) + "by");
          for (int step = 0; step < 20; step++) LockSupport.parkNanos(10_000_000);
        }
      });
    }
  }

  /** The JDK names a thread after each connection to an RMI registry. */
  static void ids() throws Exception {
    System.setProperty("java.rmi.server.hostname", "127.0.0.1");
    ServerSocket door = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    kept.add(java.rmi.registry.LocateRegistry.createRegistry(door.getLocalPort(), null, port -> door));
    for (int i = 0; i < 8; i++) {
      kept.add(new Socket(door.getInetAddress(), door.getLocalPort()));
      named("job-" + UUID.randomUUID()).execute(unchecked(never::await));
    }
  }

  /** Among garbage, so that the collector moves all of it again and again. */
  static void saturate() throws Exception {
    named("litter").execute(unchecked(() -> {
      for (Object[] ring = new Object[20_000]; ; Thread.sleep(100)) {
        for (int i = 0; i < ring.length; i++) ring[i] = new byte[200];
        sink = ring;
      }
    }));
    ThreadPoolExecutor pool = (ThreadPoolExecutor) pool("shop-worker-", 8);
    for (int i = 0; i < 8 + 5; i++) pool.execute(unchecked(never::await));
  }

  static void netty(int mebibytes) throws Exception {
    Class<?> unpooled = Class.forName("io.netty.buffer.Unpooled");
    for (int i = 0; i < mebibytes; i++) kept.add(unpooled.getMethod("directBuffer", int.class).invoke(null, 1 << 20));
    Class<?> platform = Class.forName("io.netty.util.internal.PlatformDependent");
    System.out.println(platform.getMethod("usedDirectMemory").invoke(null));
  }

  /** Under -Xcomp each method that runs is compiled. */
  static void compile() {
    sink = String.format("%tc %,d", new java.util.Date(), java.util.stream.IntStream.range(0, 9).boxed().distinct().count());
  }

  public static void main(String[] arguments) throws Exception {
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
    for (String line = "ready"; line != null; line = commands.readLine()) {
      String[] words = line.split(" ");
      switch (words[0]) {
        case "cross": cross(threadsOf(words[1]), threadsOf(words[2]), lockOf(words[3]), lockOf(words[4])); break;
        case "timeouts": crossWithTimeouts(); break;
        case "virtual": healthyVirtualThreads(); break;
        case "requests": requests(); break;
        case "serve": serve(); break;
        case "ids": ids(); break;
        case "saturate": saturate(); break;
        case "direct": kept.add(ByteBuffer.allocateDirect(1 << 20)); break;
        case "netty": netty(Integer.parseInt(words[1])); break;
        case "compile": compile(); break;
        case "gc": System.gc(); break;
        default: break;
      }
      System.out.println("end");
    }
    System.exit(0);
  }
}
