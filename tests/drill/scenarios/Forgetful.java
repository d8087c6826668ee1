import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Loses memory outside the heap. Java 8 and later.
 *
 * <pre>
 * inflaters RATE    keeps RATE more Inflaters each second, of about 40 KB each, and never ends them
 * burst MB          takes that much from malloc in small pieces, and frees all but every 64th
 * </pre>
 */
public final class Forgetful {
  private static final List<Inflater> open = new ArrayList<>();
  private static volatile Object garbage;

  public static void main(String[] arguments) throws Exception {
    System.out.println("ready");
    if (arguments[0].equals("burst")) {
      burst(Integer.parseInt(arguments[1]));
      new BufferedReader(new InputStreamReader(System.in)).readLine();
    } else {
      keepInflaters(Integer.parseInt(arguments[1]));
    }
  }

  private static void keepInflaters(int perSecond) throws Exception {
    Deflater deflater = new Deflater();
    deflater.setInput(new byte[1 << 17]);
    deflater.finish();
    byte[] buffer = new byte[1 << 16];
    byte[] packed = Arrays.copyOf(buffer, deflater.deflate(buffer));
    for (long start = System.nanoTime(); ; LockSupport.parkNanos(100_000_000)) {
      for (int count = 0; count < 500; count++) garbage = new byte[1000];
      while (open.size() < (System.nanoTime() - start) / 1e9 * perSecond) {
        Inflater inflater = new Inflater();
        inflater.setInput(packed);
        inflater.inflate(buffer);
        open.add(inflater);
      }
    }
  }

  private static void burst(int megabytes) throws Exception {
    final long piece = 1 << 15;
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field instance = type.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    Method allocate = type.getMethod("allocateMemory", long.class);
    Method fill = type.getMethod("setMemory", long.class, long.class, byte.class);
    Method free = type.getMethod("freeMemory", long.class);
    long[] pieces = new long[megabytes * 32];
    for (int index = 0; index < pieces.length; index++) {
      pieces[index] = (Long) allocate.invoke(unsafe, piece);
      fill.invoke(unsafe, pieces[index], piece, (byte) 1);
    }
    for (int index = 0; index < pieces.length; index++) {
      if (index % 64 != 63) free.invoke(unsafe, pieces[index]);
    }
  }
}
