import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Prints "ready", and ends in the way that a line on standard input names: heap, array, metaspace, threads,
 * native, segv, quote or return. After "fill" it prints "full", and lives on with a full heap.
 */
public final class Ending {
  public static void main(String[] arguments) throws Exception {
    System.gc(); // Serial and Parallel publish the heap's use only after a collection.
    System.out.println("ready");
    String way = new BufferedReader(new InputStreamReader(System.in, "UTF-8")).readLine();
    List<Object> kept = new ArrayList<>();
    while ("heap".equals(way)) kept.add(new byte[10_000]);
    while ("array".equals(way)) kept.add(new long[50_000_000]);
    while ("metaspace".equals(way)) kept.add(objectOfANewClass());
    while ("threads".equals(way)) startIdleThread();
    while ("native".equals(way)) kept.add(ByteBuffer.allocateDirect(1 << 20));
    if ("segv".equals(way)) writeToAddressZero();
    if ("quote".equals(way)) failOverAnothersError();
    if ("fill".equals(way)) liveWithAFullHeap(kept);
  }

  private static Object objectOfANewClass() {
    return Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {Runnable.class}, (p, m, a) -> null);
  }

  private static void startIdleThread() {
    Thread thread = new Thread(() -> {
      while (true) LockSupport.park();
    });
    thread.setDaemon(true);
    thread.start();
  }

  private static void failOverAnothersError() {
    System.err.println("The backend said:");
    System.err.println("Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space");
    System.exit(1);
  }

  private static void liveWithAFullHeap(List<Object> kept) throws InterruptedException {
    try {
      while (true) kept.add(new byte[10_000]);
    } catch (OutOfMemoryError full) {
      for (int freed = 0; freed < 50; freed++) kept.remove(kept.size() - 1);
    }
    System.out.println("full");
    for (int next = 0; ; next = (next + 1) % kept.size()) {
      kept.set(next, new byte[10_000]);
      Thread.sleep(5);
    }
  }

  private static void writeToAddressZero() throws Exception {
    Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    field.setAccessible(true);
    Object unsafe = field.get(null);
    unsafe.getClass().getMethod("putAddress", long.class, long.class).invoke(unsafe, 0L, 0L);
  }
}
