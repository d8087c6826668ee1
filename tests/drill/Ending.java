import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Prints "ready", and ends in the way that a line on standard input names: heap, native, segv or return. */
public final class Ending {
  public static void main(String[] arguments) throws Exception {
    System.gc(); // Serial and Parallel publish the heap's use only after a collection.
    System.out.println("ready");
    String way = new BufferedReader(new InputStreamReader(System.in, "UTF-8")).readLine();
    List<Object> kept = new ArrayList<>();
    while ("heap".equals(way)) kept.add(new byte[10_000]);
    while ("native".equals(way)) kept.add(ByteBuffer.allocateDirect(1 << 20));
    if ("segv".equals(way)) writeToAddressZero();
  }

  private static void writeToAddressZero() throws Exception {
    Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    field.setAccessible(true);
    Object unsafe = field.get(null);
    unsafe.getClass().getMethod("putAddress", long.class, long.class).invoke(unsafe, 0L, 0L);
  }
}
