import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Method;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads that wait in each way that a dump can show, with the secret of the variable SHOP_SECRET in their locals,
 * fields and locks. The command "work" starts a busy thread, and "rest" ends it.
 */
public class Shop {
    interface Job { void run(String secret) throws Exception; }

    static final class Ledger {
        final String secret = SECRET;
        @Override public String toString() { return secret; }
    }

    static final String SECRET = System.getenv("SHOP_SECRET");
    static final Ledger LEDGER = new Ledger();
    static final ReentrantLock TILL = new ReentrantLock();
    static volatile boolean working;
    static volatile long total;

    static Thread start(String name, Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run(new String(SECRET));
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void startWaiter(String name, Job job) throws InterruptedException {
        Thread thread = start(name, job);
        while (thread.getState() == Thread.State.RUNNABLE) Thread.sleep(1);
    }

    static void audit(String secret) throws InterruptedException {
        TILL.lock();
        synchronized (LEDGER) {
            Thread.sleep(Long.MAX_VALUE);
        }
    }

    static void book(String secret) {
        synchronized (LEDGER) {
            total += secret.length();
        }
    }

    static void awaitCall(String secret) throws InterruptedException {
        synchronized (secret) {
            secret.wait();
        }
    }

    static void takeBoth(Object first, Object second, CountDownLatch both) {
        synchronized (first) {
            both.countDown();
            while (both.getCount() > 0) Thread.yield();
            synchronized (second) {
                total++;
            }
        }
    }

    static void browse() {
        while (true) LockSupport.park(SECRET);
    }

    static long price(String secret) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum = sum * 31 + secret.charAt(i % secret.length());
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        startWaiter("auditor", Shop::audit);
        for (int i = 1; i <= 5; i++) startWaiter("clerk-" + i, Shop::book);
        startWaiter("cashier", secret -> TILL.lock());
        startWaiter("<img src=x></script>", Shop::awaitCall);
        startWaiter("exec-1 GET /orders?card=4111", Shop::awaitCall);

        Object pen = new Object(), paper = new Object();
        CountDownLatch both = new CountDownLatch(2);
        Thread left = start("left", secret -> takeBoth(pen, paper, both));
        startWaiter("right", secret -> takeBoth(paper, pen, both));
        while (left.getState() != Thread.State.BLOCKED) Thread.sleep(1);

        Method startVirtual = Thread.class.getMethod("startVirtualThread", Runnable.class);
        for (int i = 0; i < 3; i++) {
            Thread customer = (Thread) startVirtual.invoke(null, (Runnable) Shop::browse);
            while (customer.getState() != Thread.State.WAITING) Thread.sleep(1);
        }

        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
        for (String command = ""; command != null; command = commands.readLine()) {
            working = command.equals("work");
            if (working) start("pricer", secret -> { while (working) total += price(secret); });
            System.out.println("end");
        }
    }
}
