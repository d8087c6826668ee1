import java.util.Random;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads that are born, renamed and ended all the time, on a small heap that is collected often and is full of
 * strings that are no names. They fight over locks, always in one order, so there is never a deadlock.
 *
 * Each name is "churn-W-churn-W-N" for one word W. The argument is the rest between two births, in ms.
 */
public class Churn {
  static final String[] WORDS = {"alpha", "bravo", "charlie", "d\u00e9lta", "\u30a8\u30b3\u30fc"};
  static final Object[] monitors = {new Object(), new Object(), new Object()};
  static final ReentrantLock[] locks = {new ReentrantLock(), new ReentrantLock(), new ReentrantLock()};
  static final Object[] garbage = new Object[20000];

  static String name(Random random) {
    String word = WORDS[random.nextInt(WORDS.length)];
    return "churn-" + word + "-churn-" + word + "-" + random.nextInt(1000);
  }

  static void fight(Random random, int level) throws InterruptedException {
    if (level == monitors.length) {
      Thread.sleep(random.nextInt(30));
    } else if (random.nextInt(3) == 0) {
      synchronized (monitors[level]) {
        fight(random, level + 1);
      }
    } else if (random.nextBoolean()) {
      locks[level].lock();
      try {
        fight(random, level + 1);
      } finally {
        locks[level].unlock();
      }
    } else {
      fight(random, level + 1);
    }
  }

  static void live(Random random) {
    try {
      for (int rounds = random.nextInt(12); rounds > 0; rounds--) {
        for (int i = 0; i < 100; i++) garbage[random.nextInt(garbage.length)] = "password-" + random.nextInt();
        garbage[0] = new byte[60000];
        if (random.nextInt(3) == 0) Thread.currentThread().setName(name(random));
        fight(random, 0);
        Thread.sleep(random.nextInt(1000));
      }
    } catch (InterruptedException error) {
      throw new IllegalStateException(error);
    }
  }

  public static void main(String[] arguments) throws Exception {
    Random seeds = new Random(1);
    System.out.println("end");
    for (int born = 1;; born++) {
      Random random = new Random(seeds.nextLong());
      new Thread(() -> live(random), name(random)).start();
      if (born % 100 == 0) System.gc();
      Thread.sleep(Integer.parseInt(arguments[0]));
    }
  }
}
