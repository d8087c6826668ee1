import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Among 2,000 idle threads, trouble begins with a line on standard input. The argument says which:
 * "deadlock", or "convoy", where 16 workers queue behind one slow holder of a lock.
 */
public class Stuck {
  static final CountDownLatch begun = new CountDownLatch(1);
  static final Object monitor = new Object();
  static final ReentrantLock lock = new ReentrantLock();

  static void awaitTrouble() {
    try {
      begun.await();
    } catch (InterruptedException error) {
      throw new IllegalStateException(error);
    }
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("deadlock")) {
      new Thread(() -> {
        synchronized (monitor) {
          awaitTrouble();
          lock.lock();
        }
      }, "payment-settlement").start();
      new Thread(() -> {
        lock.lock();
        awaitTrouble();
        synchronized (monitor) {
          lock.unlock();
        }
      }, "inventory-reservation").start();
    }
    for (int i = 0; i < 2000; i++) {
      new Thread(() -> {
        while (true) LockSupport.park();
      }, "idle-" + i).start();
    }
    System.out.println("ready");
    System.in.read();
    begun.countDown();
    if (arguments[0].equals("convoy")) {
      ExecutorService workers = Executors.newFixedThreadPool(16);
      for (int i = 0; i < 10000; i++) {
        workers.submit(() -> {
          synchronized (monitor) {
            LockSupport.parkNanos(200_000_000);
          }
        });
      }
    }
  }
}
