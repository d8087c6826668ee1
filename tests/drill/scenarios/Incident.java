import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;

/**
 * A JVM with something wrong. Each argument starts one thread; times are in milliseconds.
 *
 * <pre>
 * live=MB            small objects that stay, which make a full collection slow
 * garbage=MB         allocated each second; 0 is as fast as it can
 * rotate=MB          of the live objects replaced each second, which fills the old generation
 * explicit=EVERY     System.gc()
 * classes=N          classes loaded each second, and dropped
 * humongous=EVERY    an array of 3 MB
 * critical=1         compresses without rest, which holds the GCLocker up to JDK 21
 * counted=FOR:EVERY  a loop without a safepoint poll, while another thread asks for safepoints
 * read=FILE          reads the file from its start
 * requests=CPU:EVERY serves a request that needs that much CPU, and prints "served" with its latency
 * </pre>
 */
public final class Incident {
  private static final long MILLISECOND = 1_000_000;
  private static final int LINKS_A_CHAIN = 1024;
  private static final int CHAINS_A_MEGABYTE = 64;  // a link takes 16 bytes
  private static final List<Link> LIVE = new ArrayList<>();
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  static volatile Object newest;
  static volatile long result;

  interface Step {
    void run() throws Exception;
  }

  static final class Link {
    Link next;
  }

  static final class Loader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  public static void main(String[] arguments) throws Exception {
    for (String argument : arguments) {
      String[] parts = argument.split("[=:]");
      start(parts[0], parts[1], parts.length > 2 ? Long.parseLong(parts[2]) : 0);
    }
    System.out.println("ready");
    Thread.sleep(Long.MAX_VALUE);
  }

  private static void start(String kind, String value, long period) throws Exception {
    int amount = kind.equals("read") ? 0 : Integer.parseInt(value);
    Random random = new Random(1);
    switch (kind) {
      case "live":
        while (LIVE.size() < amount * CHAINS_A_MEGABYTE) LIVE.add(chain());
        break;
      case "garbage":
        every(kind, amount == 0 ? 0 : 20, () -> {
          for (int left = Math.max(amount, 1) * 1024 / 50; left > 0; left--) newest = new byte[1024];
        });
        break;
      case "rotate":
        every(kind, 125, () -> {
          for (int left = amount * CHAINS_A_MEGABYTE / 8; left > 0; left--) {
            LIVE.set(random.nextInt(LIVE.size()), chain());
          }
        });
        break;
      case "explicit":
        every(kind, amount, System::gc);
        break;
      case "classes":
        byte[] bytes = ownBytes();
        every(kind, 20, () -> {
          for (int left = amount / 50; left > 0; left--) newest = new Loader().define(bytes);
        });
        break;
      case "humongous":
        every(kind, amount, () -> newest = new Object[3 << 18]);
        break;
      case "critical":
        byte[] noise = new byte[1 << 20];
        random.nextBytes(noise);
        Deflater deflater = new Deflater();
        byte[] packed = new byte[2 << 20];
        every(kind, 0, () -> {
          deflater.reset();
          deflater.setInput(noise);
          deflater.finish();
          result = deflater.deflate(packed);
        });
        break;
      case "counted":
        int rounds = roundsThatTake(amount);
        every(kind, period, () -> result = count(rounds));
        every("dumper", 100, Thread::getAllStackTraces);
        break;
      case "read":
        RandomAccessFile file = new RandomAccessFile(value, "r");
        every(kind, 1000, () -> file.read(new byte[1 << 20]));
        break;
      case "requests":
        every(kind, period, () -> serve(amount));
        break;
      default:
        throw new IllegalArgumentException("unknown argument " + kind);
    }
  }

  private static void every(String name, long milliseconds, Step step) {
    long period = milliseconds * MILLISECOND;
    new Thread(() -> {
      for (long due = System.nanoTime() + period; ; due = Math.max(due + period, System.nanoTime())) {
        for (long left; (left = due - System.nanoTime()) > 0; ) LockSupport.parkNanos(left);
        try {
          step.run();
        } catch (Exception error) {
          throw new IllegalStateException(error);
        }
      }
    }, name).start();
  }

  private static Link chain() {
    Link first = null;
    for (int left = LINKS_A_CHAIN; left > 0; left--) {
      Link link = new Link();
      link.next = first;
      first = link;
    }
    return first;
  }

  private static byte[] ownBytes() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream file = Incident.class.getResourceAsStream("Incident.class")) {
      for (int next; (next = file.read()) >= 0; ) bytes.write(next);
    }
    return bytes.toByteArray();
  }

  private static long count(int rounds) {
    long mixed = result | 1;
    for (int round = 0; round < rounds; round++) mixed = (mixed * 31 + round) % (mixed >>> 40 | 3) + mixed * 7;
    return mixed;
  }

  private static int roundsThatTake(long milliseconds) {
    for (int call = 0; call < 20_000; call++) result = count(100);  // has it compiled
    int trial = 10_000_000;
    long before = THREADS.getCurrentThreadCpuTime();
    result = count(trial);
    double each = (double) (THREADS.getCurrentThreadCpuTime() - before) / trial;
    return (int) Math.min(Integer.MAX_VALUE - 1024, milliseconds * MILLISECOND / each);
  }

  private static void serve(long milliseconds) {
    long began = System.nanoTime();
    long end = THREADS.getCurrentThreadCpuTime() + milliseconds * MILLISECOND;
    while (THREADS.getCurrentThreadCpuTime() < end) result = count(10_000);
    System.out.println("served " + (System.nanoTime() - began) / 1e6);
  }
}
