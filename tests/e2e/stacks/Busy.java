import java.io.FileInputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/**
 * Threads that use the CPU in known ways. Each argument, and each line of input, starts the workload of that
 * name in a thread of that name, and is answered with "end". The line "stop" ends them all, and "rounds" says
 * how often `shares` has gone round, the newest thread's CPU time, and the time.
 */
public class Busy {
  static final AtomicLong rounds = new AtomicLong();
  static volatile int generation;
  static volatile long sink;
  static Thread newest;

  public static void main(String[] arguments) throws Exception {
    for (String workload : arguments) start(workload);
    System.out.println("end");
    for (Scanner input = new Scanner(System.in); input.hasNextLine(); System.out.println("end")) {
      String command = input.nextLine();
      if (command.equals("stop")) generation++;
      else if (command.equals("rounds")) System.out.println(rounds + " " + cpuTime() + " " + System.nanoTime());
      else start(command);
    }
  }

  static void start(String workload) throws Exception {
    int mine = generation;
    Runnable task = () -> {
      try {
        while (generation == mine) work(workload);
      } catch (Exception e) {
        e.printStackTrace();
      }
    };
    if (workload.startsWith("virtual")) {
      Method startVirtual = Thread.class.getMethod("startVirtualThread", Runnable.class);
      startVirtual.invoke(null, task);
    } else {
      newest = new Thread(task, workload);
      newest.setDaemon(true);
      newest.start();
    }
  }

  static long cpuTime() {
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(newest.getId());
  }

  static void work(String workload) throws Exception {
    switch (workload) {
      case "shares": shares(); break;
      case "regex": validate(); break;
      case "device": readDevice(); break;
      case "ordinary": descend(100, Busy::shares); break;
      case "deep": descend(3000, Busy::shares); break;
      case "nap": nap(50); break;
      case "idle": nap(1_000_000); break;
      case "light": sink = ten(sink); nap(200); break;
      case "virtual": descend(100, Busy::yieldThenWork); break;
      default: throw new IllegalArgumentException(workload);
    }
  }

  static void shares() {
    sink = sixty(sink) + thirty(sink) + ten(sink);
    rounds.incrementAndGet();
  }

  static long sixty(long x) {
    for (int i = 0; i < 600_000; i++) x = x * 31 + (x >>> 7) + i;
    return x;
  }

  static long thirty(long x) {
    for (int i = 0; i < 300_000; i++) x = x * 31 + (x >>> 7) + i;
    return x;
  }

  static long ten(long x) {
    for (int i = 0; i < 100_000; i++) x = x * 31 + (x >>> 7) + i;
    return x;
  }

  /** It backtracks for longer than any test. */
  static void validate() {
    String text = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!";
    sink = Pattern.compile("(.*a){20}").matcher(text).matches() ? 1 : 0;
  }

  static void readDevice() throws Exception {
    byte[] buffer = new byte[8192];
    try (FileInputStream device = new FileInputStream("/dev/urandom")) {
      for (int i = 0; i < 1000; i++) sink = device.read(buffer);
    }
  }

  static void nap(int milliseconds) throws InterruptedException {
    Thread.sleep(milliseconds);
  }

  static void descend(int depth, Runnable task) {
    if (depth == 0) task.run();
    else descend(depth - 1, task);
    sink++;
  }

  /** After a virtual thread has yielded, its outer frames stay in the heap. */
  static void yieldThenWork() {
    Thread.yield();
    for (int mine = generation; generation == mine; ) shares();
  }
}
