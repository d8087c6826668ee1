import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A JVM light enough for an emulated CPU. It idles, except for the orders that it finds as files in /tmp:
 *
 * <pre>
 * garbage  collect about twice a second; once that ends, write the number of collections to /tmp/collections
 * burn     use all the CPU that it gets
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
  private static volatile Object newest;

  public static void main(String[] arguments) throws IOException, InterruptedException {
    fillPageCache();
    Thread sleeper = new Thread(Service::sleepForGood, "order-fulfilment-worker-1");
    sleeper.setDaemon(true);
    sleeper.start();
    LEAKED.add(ByteBuffer.allocateDirect(64 * KILOBYTE));
    while (!isOrdered("exit")) {
      if (isOrdered("garbage")) makeGarbage();
      if (isOrdered("leak")) leak();
      if (isOrdered("sweep")) sweep();
      while (isOrdered("burn")) Thread.onSpinWait();
      Thread.sleep(500);
    }
  }

  private static boolean isOrdered(String order) {
    return new File("/tmp", order).exists();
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
    Files.writeString(Path.of("/tmp/collections"), Long.toString(collections));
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

  private static void sleepForGood() {
    try {
      Thread.sleep(Long.MAX_VALUE);
    } catch (InterruptedException unexpected) {
      throw new IllegalStateException(unexpected);
    }
  }
}
