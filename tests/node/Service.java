import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A JVM light enough for an emulated CPU. It idles, except for the orders that it finds as files in /tmp:
 *
 * <pre>
 * garbage  collect about twice a second; once that ends, write the number of collections to /tmp/collections
 * burn     use all the CPU that it gets, in crunch()
 * confess  write the stack of its sleeping thread to /tmp/stack
 * hoard    keep a million parcels in a map, and then write their number to /tmp/parcels
 * leak     leak memory outside the heap, steadily
 * flood    leak as fast as it can
 * sweep    write to each page of 170 MB outside the heap, over and over, for good
 * exit     end with status 0
 * </pre>
 */
public final class Service {
  private static final int KILOBYTE = 1024;
  private static final int LEAK_BYTES_A_MILLISECOND = 800;
  private static final List<ByteBuffer> LEAKED = new ArrayList<>();
  private static final Map<Integer, Parcel> PARCELS = new HashMap<>();
  private static volatile Object newest;
  private static volatile long checksum;

  private static final class Parcel {
    final byte[] content = new byte[64];
  }

  private static final class Sleeper extends Thread {
    Sleeper() {
      super("order-fulfilment-worker-1");
      setDaemon(true);
    }

    @Override
    public void run() {
      try {
        Thread.sleep(Long.MAX_VALUE);
      } catch (InterruptedException unexpected) {
        throw new IllegalStateException(unexpected);
      }
    }
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    fillPageCache();
    Thread sleeper = new Sleeper();
    sleeper.start();
    LEAKED.add(ByteBuffer.allocateDirect(64 * KILOBYTE));
    while (!isOrdered("exit")) {
      if (isOrdered("garbage")) makeGarbage();
      if (isOrdered("leak")) leak();
      if (isOrdered("sweep")) sweep();
      if (isOrdered("confess")) confess(sleeper);
      if (isOrdered("hoard") && PARCELS.isEmpty()) hoard();
      while (isOrdered("burn")) crunch();
      Thread.sleep(500);
    }
  }

  private static boolean isOrdered(String order) {
    return new File("/tmp", order).exists();
  }

  private static void answer(String name, Object text) throws IOException {
    Files.writeString(Path.of("/tmp", name), text.toString());
  }

  /** So that the working set differs from the memory in use. The node's own /tmp is not on a disk. */
  private static void fillPageCache() throws IOException {
    byte[] block = new byte[64 * KILOBYTE];
    String folder = new File("/var/tmp").canWrite() ? "/var/tmp" : "/tmp";
    try (FileOutputStream file = new FileOutputStream(new File(folder, "page-cache"))) {
      for (int count = 0; count < 128; count++) file.write(block);
    }
  }

  private static void makeGarbage() throws IOException, InterruptedException {
    List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    while (isOrdered("garbage")) {
      for (int count = 0; count < 50; count++) newest = new byte[16 * KILOBYTE];
      Thread.sleep(250);
    }
    System.gc(); // leaves room enough that no collection follows the count
    long collections = 0;
    for (GarbageCollectorMXBean collector : collectors) collections += collector.getCollectionCount();
    answer("collections", collections);
  }

  private static void crunch() {
    long state = checksum;
    for (int count = 0; count < 1_000_000; count++) state = state * 31 + count;
    checksum = state;
  }

  private static void confess(Thread thread) throws IOException {
    StringBuilder text = new StringBuilder();
    for (StackTraceElement frame : thread.getStackTrace()) {
      text.append(frame.getClassName()).append('.').append(frame.getMethodName());
      if (!frame.isNativeMethod()) text.append(':').append(frame.getLineNumber());
      text.append('\n');
    }
    Files.delete(Path.of("/tmp/confess"));
    answer("stack", text);
  }

  private static void hoard() throws IOException {
    for (int number = 0; number < 1_000_000; number++) PARCELS.put(number, new Parcel());
    answer("parcels", PARCELS.size());
  }

  private static void leak() throws InterruptedException {
    long began = System.nanoTime();
    for (long bytes = 0; ; ) {
      long due = (System.nanoTime() - began) / 1_000_000 * LEAK_BYTES_A_MILLISECOND;
      for (; bytes < due || isOrdered("flood"); bytes += 256 * KILOBYTE) {
        LEAKED.add(ByteBuffer.allocateDirect(256 * KILOBYTE));
      }
      Thread.sleep(250);
    }
  }

  private static void sweep() throws InterruptedException {
    ByteBuffer memory = ByteBuffer.allocateDirect(170 * KILOBYTE * KILOBYTE);
    for (int at = 0; ; at = (at + 4 * KILOBYTE) % memory.capacity()) {
      memory.put(at, (byte) 1);
      if (at % (KILOBYTE * KILOBYTE) == 0) Thread.sleep(100);
    }
  }
}
