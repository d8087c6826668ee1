import java.util.ArrayList;
import java.util.List;

/** Makes a 32 MiB heap go through each kind of pause, up to an OutOfMemoryError, in under a second. */
public class EveryPause {
  static volatile Object garbage;

  public static void main(String[] arguments) throws InterruptedException {
    List<byte[]> kept = new ArrayList<>();
    for (int round = 0; round < 9; round++) {
      for (int i = 0; i < 2000; i++) {
        garbage = new byte[4096];
        if (i % 4 == 0) kept.add(new byte[4096]);
      }
      garbage = new byte[600_000];
      System.out.println("[main] INFO round [" + round + "] took 0.5 secs]");
      if (round == 2) System.gc();
      Thread.sleep(20);
    }
    try {
      while (true) kept.add(new byte[100_000]);
    } catch (OutOfMemoryError expected) {
      kept = null;
    }
    System.gc();
  }
}
