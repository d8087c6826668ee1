import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ref.SoftReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleUnaryOperator;

/**
 * A JVM that holds resources by a schedule: leaks, and healthy loads that look like them. Java 8 and later.
 *
 * <pre>
 * WHAT=leak:RATE                 RATE more each second, for ever
 * WHAT=hold:AMOUNT               a constant amount
 * WHAT=fill:AMOUNT:FROM:UNTIL    grows evenly to AMOUNT between these seconds, and stays
 * WHAT=warm:AMOUNT:SECONDS       nears AMOUNT ever more slowly, with that time constant
 * WHAT=burst:AMOUNT:PERIOD       AMOUNT for a third of each period, then nothing
 * garbage=MB                     allocated each second; a little of it survives for a while
 * promoted=MB                    allocated each second, and kept for 4 s: long enough to be promoted
 * io=MB                          written to a file in the working directory each second, and read back
 * </pre>
 *
 * WHAT is heap, native or direct (in MB), or files, mappings, threads, classes or cached (classes that
 * the JVM may unload). It prints "ready", and exits with 3 as soon as anything runs out.
 */
public final class Growth {
  private static final int HEAP_CHUNK = 1 << 10;
  private static final int NATIVE_CHUNK = 1 << 18;
  private static final double MB = 1 << 20;
  private static final long STEP_NANOS = 100_000_000;

  private interface Step { void run(double seconds) throws Exception; }

  private interface Taker { AutoCloseable take() throws Exception; }

  private static final Random RANDOM = new Random(1);
  private static final Object[] RECENT = new Object[1024];
  private static volatile Object newest;

  public static void main(String[] arguments) throws Exception {
    List<Step> steps = new ArrayList<>();
    for (String argument : arguments) steps.add(stepFor(argument.split("[=:]")));
    Runtime runtime = Runtime.getRuntime();
    System.out.println("ready");
    try {
      // By the clock, so that a busy machine delays the schedule but does not stretch it.
      for (long start = System.nanoTime(); ; LockSupport.parkNanos(STEP_NANOS)) {
        for (Step step : steps) step.run((System.nanoTime() - start) / 1e9);
      }
    } catch (OutOfMemoryError | IOException exhausted) {
      runtime.halt(3);
    }
  }

  private static Step stepFor(String[] words) throws Exception {
    switch (words[0]) {
      case "garbage": return repeat(Double.parseDouble(words[1]) * MB / HEAP_CHUNK, Growth::makeGarbage);
      case "promoted": return promotedGarbage(Double.parseDouble(words[1]) * MB / HEAP_CHUNK);
      case "io": return repeat(Double.parseDouble(words[1]), fileTraffic());
      case "heap": return follow(schedule(words), MB / HEAP_CHUNK, Chunk::new);
      case "native": return follow(schedule(words), MB / NATIVE_CHUNK, nativeMemory());
      case "direct": return follow(schedule(words), MB / NATIVE_CHUNK, Growth::directBuffer);
      case "files": return follow(schedule(words), 1, () -> new FileInputStream("/dev/null"));
      case "threads": return follow(schedule(words), 1, Growth::parkedThread);
      case "classes": return follow(schedule(words), 1, new Loader()::defineAnother);
      case "cached": return follow(schedule(words), 1, Growth::softlyHeldClass);
      case "mappings": return follow(schedule(words), 1, mappedFile());
      default: throw new IllegalArgumentException("unknown argument " + words[0]);
    }
  }

  private static DoubleUnaryOperator schedule(String[] words) {
    double amount = Double.parseDouble(words[2]);
    double first = words.length > 3 ? Double.parseDouble(words[3]) : 0;
    double second = words.length > 4 ? Double.parseDouble(words[4]) : 0;
    switch (words[1]) {
      case "leak": return time -> amount * time;
      case "hold": return time -> amount;
      case "fill": return time -> amount * Math.max(0, Math.min(1, (time - first) / (second - first)));
      case "warm": return time -> amount * (1 - Math.exp(-time / first));
      case "burst": return time -> time % first > first * 2 / 3 ? amount : 0;
      default: throw new IllegalArgumentException("unknown schedule " + words[1]);
    }
  }

  private static Step follow(DoubleUnaryOperator schedule, double piecesAUnit, Taker taker) {
    Deque<AutoCloseable> held = new ArrayDeque<>();
    return seconds -> {
      long wanted = Math.round(schedule.applyAsDouble(seconds) * piecesAUnit);
      while (held.size() < wanted) held.add(taker.take());
      while (held.size() > wanted) held.remove().close();
    };
  }

  private static Step repeat(double timesASecond, Step step) {
    long[] done = {0};
    return seconds -> {
      // A backlog is dropped: working it off in a nearly full heap would hold up the leak for ever.
      done[0] = Math.max(done[0], (long) ((seconds - 2e-9 * STEP_NANOS) * timesASecond));
      for (; done[0] < seconds * timesASecond; done[0]++) step.run(seconds);
    };
  }

  private static void makeGarbage(double seconds) {
    newest = new byte[HEAP_CHUNK];
    if (RANDOM.nextInt(16) == 0) RECENT[RANDOM.nextInt(RECENT.length)] = newest;
  }

  private static Step promotedGarbage(double chunksASecond) {
    Deque<Chunk> kept = new ArrayDeque<>();
    return repeat(chunksASecond, seconds -> {
      kept.add(new Chunk());
      if (kept.size() > 4 * chunksASecond) kept.remove();
    });
  }

  private static RandomAccessFile scratchFile() throws IOException {
    File path = File.createTempFile("growth", null, new File("."));
    RandomAccessFile file = new RandomAccessFile(path, "rw");
    path.delete();
    return file;
  }

  private static Taker mappedFile() throws IOException {
    FileChannel file = scratchFile().getChannel();
    return () -> file.map(FileChannel.MapMode.READ_WRITE, 0, 64)::clear;
  }

  private static AutoCloseable softlyHeldClass() throws IOException {
    return new SoftReference<>(new Loader().defineAnother())::clear;
  }

  private static Step fileTraffic() throws IOException {
    RandomAccessFile file = scratchFile();
    byte[] block = new byte[(int) MB];
    return seconds -> {
      file.seek(file.length());
      file.write(block);
      file.seek(RANDOM.nextInt((int) (file.length() / block.length)) * (long) block.length);
      file.readFully(block);
    };
  }

  private static Taker nativeMemory() throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field instance = type.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    Method allocate = type.getMethod("allocateMemory", long.class);
    Method fill = type.getMethod("setMemory", long.class, long.class, byte.class);
    Method free = type.getMethod("freeMemory", long.class);
    return () -> {
      Object address = allocate.invoke(unsafe, NATIVE_CHUNK);
      fill.invoke(unsafe, address, NATIVE_CHUNK, (byte) 1);
      return () -> free.invoke(unsafe, address);
    };
  }

  private static AutoCloseable directBuffer() {
    return ByteBuffer.allocateDirect(NATIVE_CHUNK)::clear;
  }

  private static AutoCloseable parkedThread() {
    Thread thread = new Thread(() -> { while (!Thread.interrupted()) LockSupport.park(); }, "held");
    thread.start();
    return thread::interrupt;
  }

  private static final class Chunk implements AutoCloseable {
    final byte[] bytes = new byte[HEAP_CHUNK - 40];

    @Override public void close() {}
  }

  private static final class Loader extends ClassLoader {
    private static final int METHODS = 40;
    private int defined;

    /** An abstract class with some methods, to give it weight. */
    AutoCloseable defineAnother() throws IOException {
      String name = "Generated" + defined++;
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream out = new DataOutputStream(bytes);
      out.writeInt(0xCAFEBABE);
      writeShorts(out, 0, 52, 6 + METHODS);
      for (String text : new String[] {name, "java/lang/Object", "()V"}) writeText(out, text);
      for (int constant = 1; constant <= 2; constant++) {
        out.writeByte(7);
        out.writeShort(constant);
      }
      for (int method = 0; method < METHODS; method++) writeText(out, "method" + method);
      writeShorts(out, 0x421, 4, 5, 0, 0, METHODS);
      for (int method = 0; method < METHODS; method++) writeShorts(out, 0x401, 6 + method, 3, 0);
      writeShorts(out, 0);
      return defineClass(name, bytes.toByteArray(), 0, bytes.size())::getName;
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
      out.writeByte(1);
      out.writeUTF(text);
    }

    private static void writeShorts(DataOutputStream out, int... values) throws IOException {
      for (int value : values) out.writeShort(value);
    }
  }
}
