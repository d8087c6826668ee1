package shop;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A service with a fault to find: `Shop hang|leak`. With `hang`, a report waits for a database that never
 * answers, and keeps the lock that orders need. With `leak`, carts are opened and never closed.
 */
public final class Shop {
  private static final int WORKERS = 20;
  private static final int REQUESTS_A_SECOND = 200;
  private static final int HEALTHY_SECONDS = 10;

  public static void main(String[] arguments) throws Exception {
    boolean leaks = arguments[0].equals("leak");
    AtomicInteger workerCount = new AtomicInteger();
    Executor workers = new ThreadPoolExecutor(WORKERS, WORKERS, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(1000),
        task -> new Thread(task, "http-worker-" + workerCount.incrementAndGet()),
        new ThreadPoolExecutor.DiscardPolicy());
    Orders orders = new Orders();
    System.out.println("ready");
    for (long request = 0; ; request++) {
      long customer = request;
      workers.execute(() -> {
        Carts.fill(customer, orders.find(customer));
        if (!leaks) Carts.close(customer);
      });
      if (!leaks && request == HEALTHY_SECONDS * REQUESTS_A_SECOND) {
        new Thread(() -> Reports.monthly(orders), "reports").start();
      }
      Thread.sleep(1000 / REQUESTS_A_SECOND);
    }
  }
}
