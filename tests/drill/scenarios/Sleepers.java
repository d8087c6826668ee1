import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Among many idle threads and one that ticks, two wake after that many seconds and deadlock at once. */
public final class Sleepers {
  public static void main(String[] arguments) {
    long wakeAt = System.nanoTime() + Long.parseLong(arguments[0]) * 1_000_000_000;
    ReentrantLock stock = new ReentrantLock();
    ReentrantLock ledger = new ReentrantLock();
    CyclicBarrier bothHoldOne = new CyclicBarrier(2);
    for (int count = 0; count < 600; count++) {
      start("idle-" + count, () -> { while (true) LockSupport.park(); });
      if (count == 200) start("seller", () -> lockBoth(wakeAt, stock, bothHoldOne, ledger));
      if (count == 400) start("auditor", () -> lockBoth(wakeAt, ledger, bothHoldOne, stock));
    }
    start("ticker", () -> { while (true) LockSupport.parkNanos(20_000_000); });
    System.out.println("ready");
  }

  private static void start(String name, Runnable work) {
    new Thread(null, work, name, 256 << 10).start();
  }

  private static void lockBoth(long wakeAt, Lock first, CyclicBarrier barrier, Lock second) {
    for (long left; (left = wakeAt - System.nanoTime()) > 0; ) LockSupport.parkNanos(left);
    first.lock();
    try {
      barrier.await();
    } catch (Exception interrupted) {
      throw new IllegalStateException(interrupted);
    }
    System.out.println("stuck");
    second.lock();
  }
}
