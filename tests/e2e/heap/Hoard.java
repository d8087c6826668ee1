import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;

/**
 * Takes memory of each kind on command, and reports what malloc and the JVM say of it. The argument is
 * hoard.c's library.
 */
public final class Hoard {
  static final class Parcel {
    final byte[] content = new byte[1000];
    final String label = new String(System.getenv("HOARD_SECRET").toCharArray());
  }

  private static final List<Parcel> parcels = new ArrayList<>();
  private static final List<ByteBuffer> buffers = new ArrayList<>();
  private static final List<Deflater> deflaters = new ArrayList<>();

  private static native void take(int count, int size, int written, boolean shreds);

  private static native void trim();

  private static native long mallinfo(int field);

  public static void main(String[] arguments) throws Exception {
    System.load(arguments[0]);
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
    System.out.println("end");
    for (String line; (line = commands.readLine()) != null; System.out.println("end")) {
      String[] words = line.split(" ");
      int[] numbers = new int[words.length];
      for (int index = 1; index < words.length; index++) numbers[index] = Integer.parseInt(words[index]);
      switch (words[0]) {
        case "malloc": take(numbers[1], numbers[2], numbers[3], false); break;
        case "shred": inThread(() -> take(numbers[1], numbers[2], numbers[3], true)); break;
        case "trim": trim(); break;
        case "direct": buffers.add(ByteBuffer.allocateDirect(numbers[1])); break;
        case "parcels": for (int count = 0; count < numbers[1]; count++) parcels.add(new Parcel()); break;
        case "stack": inThread(() -> descend(numbers[1])); break;
        case "pack": repeat(numbers[1], () -> parcels.add(new Parcel())); break;
        case "deflate": repeat(numbers[1], Hoard::forgetDeflater); break;
        default: report();
      }
    }
  }

  private static void start(Runnable work) {
    Thread thread = new Thread(null, work, "hoarder", 64 << 20);
    thread.setDaemon(true);
    thread.start();
  }

  /** The thread stays, with its stack and its arena. */
  private static void inThread(Runnable work) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    start(() -> {
      work.run();
      done.countDown();
      while (true) LockSupport.park();
    });
    done.await();
  }

  /** By the clock, so that a busy machine does not bend the line. */
  private static void repeat(int perSecond, Runnable step) {
    start(() -> {
      for (long start = System.nanoTime(), done = 0; ; LockSupport.parkNanos(50_000_000)) {
        for (; done < (System.nanoTime() - start) / 1e9 * perSecond; done++) step.run();
      }
    });
  }

  private static int descend(int frames) {
    return frames == 0 ? 0 : 1 + descend(frames - 1);
  }

  private static void forgetDeflater() {
    deflaters.add(new Deflater());
  }

  private static void report() {
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      String kind = pool.getName().startsWith("Code") ? "code" : pool.getName();
      System.out.println(kind + "\t" + pool.getUsage().getUsed() + "\t" + pool.getUsage().getCommitted() + "\t");
    }
    System.out.println("mallinfo\t" + mallinfo(0) + "\t" + mallinfo(1) + "\t" + mallinfo(2) + "\t");
  }
}
