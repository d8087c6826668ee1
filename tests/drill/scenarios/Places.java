import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Troubles that one method is guilty of, and healthy loads that look like them. A line on standard input begins it. */
public final class Places {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final long FOR_EVER = 3_600_000;
  private static final CountDownLatch BOTH = new CountDownLatch(2);
  private static volatile double sink;

  public static void main(String[] arguments) throws Exception {
    System.out.println("ready");
    new BufferedReader(new InputStreamReader(System.in)).readLine();
    Places.class.getDeclaredMethod(arguments[0]).invoke(null);
    Thread.sleep(FOR_EVER);
  }

  static void starvedForkJoin() {
    for (int i = 0; i < 50; i++) CompletableFuture.runAsync(Places::fetchPrice, ForkJoinPool.commonPool());
  }

  static void fetchPrice() {
    try {
      Thread.sleep(FOR_EVER);
    } catch (InterruptedException error) {
      throw new IllegalStateException(error);
    }
  }

  /** Three threads take turns on two carriers, pinned for 30 ms each time. */
  static void pinnedBriefly() throws Exception {
    ExecutorService threads = virtualThreads();
    for (int i = 0; i < 3; i++) {
      threads.execute(() -> {
        for (Object own = new Object(); ; Thread.yield()) {
          synchronized (own) {
            pause(30);
          }
        }
      });
    }
  }

  static void pause(long milliseconds) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(milliseconds));
  }

  static void busyForkJoin() {
    while (true) sink = IntStream.range(0, 64).parallel().mapToDouble(Places::integrate).sum();
  }

  static double integrate(int from) {
    double sum = 0;
    for (int i = 0; i < 200_000; i++) sum += Math.sqrt(from + i);
    return sum;
  }

  static void runawayRegex() {
    new Thread(() -> isValidAddress(new String(new char[80]).replace('\0', 'a')), "mail-1").start();
  }

  static boolean isValidAddress(String text) {
    return Pattern.compile("(.*a){30}@").matcher(text).matches();
  }

  /** Before JDK 24. */
  static void pinned() throws Exception {
    ExecutorService threads = virtualThreads();
    for (int i = 0; i < 200; i++) threads.submit(new Places()::lookUpStock);
  }

  synchronized Object lookUpStock() throws InterruptedException {
    Thread.sleep(FOR_EVER);
    return this;
  }

  static void piledUp() throws Exception {
    ExecutorService threads = virtualThreads();
    int port = startBackend(FOR_EVER);
    for (int i = 0; i < 1400; i++) {
      threads.submit(() -> askWarehouse(port, new byte[40 << 10]));
      Thread.sleep(25);
    }
  }

  static int askWarehouse(int port, byte[] answer) throws IOException {
    try (Socket socket = new Socket(LOOPBACK, port)) {
      return socket.getInputStream().read(answer);
    }
  }

  /** 5,000 are idle, and at any time about 150 wait a second for one backend. */
  static void manyVirtualThreads() throws Exception {
    ExecutorService threads = virtualThreads();
    BlockingQueue<Object> work = new LinkedBlockingQueue<>();
    for (int i = 0; i < 5000; i++) threads.submit(work::take);
    int port = startBackend(1000);
    while (true) {
      threads.submit(() -> askWarehouse(port, new byte[1]));
      Thread.sleep(6);
    }
  }

  static void virtualDeadlock() throws Exception {
    Lock one = new ReentrantLock();
    Lock other = new ReentrantLock();
    ExecutorService threads = virtualThreads();
    threads.submit(() -> transfer(one, other));
    threads.submit(() -> transfer(other, one));
  }

  static Object transfer(Lock from, Lock to) {
    from.lock();
    meet();
    to.lock();
    return to;
  }

  static void initialisers() {
    new Thread(() -> Prices.touch(), "prices").start();
    new Thread(() -> Taxes.touch(), "taxes").start();
  }

  static final class Prices {
    static {
      meet();
      Taxes.touch();
    }

    static void touch() {}
  }

  static final class Taxes {
    static {
      meet();
      Prices.touch();
    }

    static void touch() {}
  }

  static void parallelInitialiser() {
    Rates.touch();
  }

  static final class Rates {
    static {
      IntStream.range(0, 100).parallel().forEach(each -> pause(10));
    }

    static void touch() {}
  }

  static void meet() {
    BOTH.countDown();
    while (BOTH.getCount() > 0) Thread.yield();
  }

  /** It closes each connection after that long. */
  private static int startBackend(long milliseconds) throws IOException {
    ServerSocket listener = new ServerSocket(0, 1000, LOOPBACK);
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    Executors.newSingleThreadExecutor().submit((Callable<Object>) () -> {
      while (true) {
        Socket client = listener.accept();
        timer.schedule(() -> {
          client.close();
          return null;
        }, milliseconds, TimeUnit.MILLISECONDS);
      }
    });
    return listener.getLocalPort();
  }

  private static ExecutorService virtualThreads() throws ReflectiveOperationException {
    return (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }
}
