import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * A JVM whose behaviour is known, for the demo, the tests and the benchmark. It runs on Java 8 and later.
 *
 * <pre>
 * pool=NAME:THREADS:DUTY[:PERIOD_MS]  threads that each use DUTY of a core, in a burst every period (100 ms)
 * garbage=MB                          allocated each second; a little of it survives for a while
 * cache=WRITES                        entries replaced each second in a long-lived table: work for G1's cards
 * leak=MB                             allocated each second and kept, until OutOfMemoryError
 * churn=THREADS                       short-lived threads each second, each with a new name
 * seconds=N                           exit after that long
 * </pre>
 *
 * It prints "ready" once all has started. Each line on standard input is answered with a line of JSON that
 * holds the JVM's own figures; the line "rest" first stops all work for good.
 */
public final class Workload {
  private static final String[] DEMO = {
    "pool=http-worker:4:0.05", "pool=batch:1:0.3", "pool=db-pool:8:0.005", "pool=idle:20:0", "garbage=40",
    "cache=4000"
  };
  private static final long MILLISECOND = 1_000_000;
  private static final int CHUNK_BYTES = 1024;
  private static final int STEPS_A_SECOND = 50;
  private static final int CACHE_ENTRIES = 8192;
  private static final int REFERENCES_A_CARD = 128;
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final Map<String, List<Thread>> pools = new LinkedHashMap<>();
  private final LongAdder workDone = new LongAdder();
  private final Object[] recent = new Object[8192];
  private final List<byte[]> leaked = new ArrayList<>();
  private volatile Object newest;
  private volatile boolean resting;

  public static void main(String[] arguments) throws IOException {
    Workload workload = new Workload();
    for (String argument : arguments.length == 0 ? DEMO : arguments) {
      workload.start(argument.substring(0, argument.indexOf('=')), argument.substring(argument.indexOf('=') + 1));
    }
    System.out.println("ready");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      if (line.equals("rest")) workload.rest();
      System.out.println(workload.report());
    }
  }

  private void start(String kind, String value) {
    if (kind.equals("pool")) {
      String[] parts = value.split(":");
      long period = (parts.length > 3 ? Long.parseLong(parts[3]) : 100) * MILLISECOND;
      double duty = Double.parseDouble(parts[2]);
      for (int left = Integer.parseInt(parts[1]); left > 0; left--) {
        every(parts[0], duty > 0 ? period : Long.MAX_VALUE / 2, () -> burn((long) (duty * period)));
      }
      return;
    }
    double amount = Double.parseDouble(value);
    long step = 1000 * MILLISECOND / STEPS_A_SECOND;
    long chunks = Math.round(amount * (1 << 20) / CHUNK_BYTES / STEPS_A_SECOND);
    switch (kind) {
      case "garbage":
        every("garbage", step, () -> makeGarbage(chunks));
        break;
      case "cache":
        Object[] table = new Object[CACHE_ENTRIES * REFERENCES_A_CARD];
        every("cache", step, () -> replaceEntries(table, Math.round(amount / STEPS_A_SECOND)));
        break;
      case "leak":
        every("leak", step, () -> leak(chunks));
        break;
      case "churn":
        every("churn", (long) (1000 * MILLISECOND / amount), this::startShortThread);
        break;
      case "seconds":
        long end = System.nanoTime() + (long) (amount * 1000 * MILLISECOND);
        new Thread(() -> { sleepUntil(end); System.exit(0); }, "timer").start();
        break;
      default:
        throw new IllegalArgumentException("unknown argument " + kind);
    }
  }

  private void every(String pool, long period, Runnable step) {
    List<Thread> members = pools.computeIfAbsent(pool, name -> new ArrayList<>());
    Runnable loop = () -> {
      // Each starts at its own moment, so that a pool's bursts do not all coincide.
      long due = System.nanoTime() + ThreadLocalRandom.current().nextLong(period);
      while (true) {
        sleepUntil(due);
        while (resting) LockSupport.park();
        step.run();
        due = Math.max(due + period, System.nanoTime() - period);
      }
    };
    Thread thread = new Thread(null, loop, pool + "-" + (members.size() + 1), 256 << 10);
    members.add(thread);
    thread.start();
  }

  private static void sleepUntil(long time) {
    for (long left; (left = time - System.nanoTime()) > 0; ) LockSupport.parkNanos(left);
  }

  private void burn(long cpuNanos) {
    for (long end = THREADS.getCurrentThreadCpuTime() + cpuNanos; THREADS.getCurrentThreadCpuTime() < end; ) {
      long mixed = end;
      for (int round = 0; round < 10_000; round++) mixed = mixed * 31 + (mixed >>> 7);
      workDone.add(mixed == 0 ? 0 : 1);
    }
  }

  private void makeGarbage(long chunks) {
    for (long made = 0; made < chunks; made++) {
      newest = new byte[CHUNK_BYTES];
      if (made % 16 == 0) recent[ThreadLocalRandom.current().nextInt(recent.length)] = newest;
    }
  }

  private static void replaceEntries(Object[] table, long writes) {
    for (long made = 0; made < writes; made++) {
      table[ThreadLocalRandom.current().nextInt(CACHE_ENTRIES) * REFERENCES_A_CARD] = new Object();
    }
  }

  private void leak(long chunks) {
    for (long made = 0; made < chunks; made++) leaked.add(new byte[CHUNK_BYTES]);
  }

  private void startShortThread() {
    StringBuilder name = new StringBuilder("job-");
    for (int letter = 0; letter < 6; letter++) name.append((char) ThreadLocalRandom.current().nextInt('a', 'z'));
    long end = System.nanoTime() + ThreadLocalRandom.current().nextLong(3000 * MILLISECOND);
    new Thread(() -> { burn(MILLISECOND); sleepUntil(end); }, name.toString()).start();
  }

  /** Returns once no step is under way, so that no collection follows the report. */
  private void rest() {
    resting = true;
    for (List<Thread> members : pools.values()) {
      for (Thread thread : members) {
        while (thread.getState() == Thread.State.RUNNABLE) LockSupport.parkNanos(MILLISECOND);
      }
    }
  }

  private String report() {
    StringJoiner cpu = new StringJoiner(", ", "{", "}");
    pools.forEach((name, members) -> {
      long nanos = members.stream().mapToLong(thread -> THREADS.getThreadCpuTime(thread.getId())).sum();
      cpu.add('"' + name.replace("\"", "\\\"") + "\": " + nanos / 1e9);
    });
    StringJoiner collections = new StringJoiner(", ", "{", "}");
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      collections.add('"' + collector.getName() + "\": " + collector.getCollectionCount());
    }
    return "{\"cpu_seconds\": " + cpu + ", \"collections\": " + collections + ", \"work\": " + workDone + "}";
  }
}
