import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Threads that wait in every way, below every kind of frame. Takes commands, and ends each answer with "end". */
public class Waits {
    interface Work { void run() throws Throwable; }
    static class Cart {}
    static class Stock {}

    static final Object kept = new Stock();
    static final ReentrantLock keptLock = new ReentrantLock();
    static final List<Object> retained = new ArrayList<>();
    static Instrumentation instrumentation;
    static volatile long sink;

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    static Runnable quietly(Work work) {
        return () -> {
            try {
                work.run();
            } catch (Throwable thrown) {
                thrown.printStackTrace();
            }
        };
    }

    static Thread start(String name, Work work) {
        Thread thread = new Thread(quietly(work), name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static Thread startVirtual(String name, Work work) throws Exception {
        Class<?> builder = Class.forName("java.lang.Thread$Builder");
        Object named = builder.getMethod("name", String.class).invoke(Thread.class.getMethod("ofVirtual").invoke(null), name);
        return (Thread) builder.getMethod("start", Runnable.class).invoke(named, quietly(work));
    }

    static Thread awaitRest(Thread thread) throws InterruptedException {
        while (thread.getState() == Thread.State.NEW || thread.getState() == Thread.State.RUNNABLE) Thread.sleep(1);
        return thread;
    }

    static void parkForEver() {
        while (true) LockSupport.park();
    }

    // ---- Ways to wait. Each returns at once for way 0, so that its callers can be made hot.

    static final String[] WAYS = {"none", "sleep", "wait", "enter", "lock", "latch"};

    static void await(int way) throws InterruptedException {
        if (way == 1) Thread.sleep(Long.MAX_VALUE / 2);
        if (way == 2) {
            Object own = new Cart();
            synchronized (own) { own.wait(); }
        }
        if (way == 3) synchronized (kept) { sink++; }
        if (way == 4) keptLock.lock();
        if (way == 5) new CountDownLatch(1).await();
    }

    // ---- Paths to a wait.

    static class Shape { int sides() { return 3; } }
    static class Square extends Shape { @Override int sides() { return 4; } }

    static void inner(int way, Object lock) throws InterruptedException {
        synchronized (lock) { await(way); }
    }

    static void outer(int way, Object first, Object second) throws InterruptedException {
        synchronized (first) { inner(way, second); }
    }

    static void unlocked(int way) throws InterruptedException { await(way); }

    static void hot(int way) throws InterruptedException { unlocked(way); }

    static void cold(int way) throws InterruptedException {
        synchronized (new Cart()) { synchronized (new Stock()) { await(way); } }
    }

    static synchronized void lockedClass(int way) throws InterruptedException { await(way); }

    // Compiled while Shape has no subclass, and deoptimized when Square is loaded.
    static int doomed(int way, Shape shape) throws InterruptedException {
        await(way);
        return shape.sides();
    }

    static int deep(int way, int depth) throws InterruptedException {
        if (depth > 0) return deep(way, depth - 1) + 1;
        await(way);
        return 0;
    }

    // Replaced on the stack by compiled code.
    static void looping(int way) throws InterruptedException {
        for (int round = 0; ; round++) await(round < 200_000 ? 0 : way);
    }

    static class Initialised {
        static { parkForEver(); }
        static void touch() {}
    }

    static void warm() throws InterruptedException {
        Object first = new Cart(), second = new Stock();
        Shape shape = new Shape();
        for (int round = 0; round < 12_000; round++) {
            outer(0, first, second);
            hot(0);
            lockedClass(0);
            doomed(0, shape);
            deep(0, 2);
        }
    }

    static void keepLocks() throws InterruptedException {
        awaitRest(start("keeper", () -> {
            keptLock.lock();
            synchronized (kept) { parkForEver(); }
        }));
    }

    static void waits() throws Exception {
        keepLocks();
        warm();
        for (int each = 1; each < WAYS.length; each++) {
            int way = each;
            awaitRest(start("hot-" + WAYS[way], () -> outer(way, new Cart(), new Stock())));
            awaitRest(start("cold-" + WAYS[way], () -> cold(way)));
            awaitRest(start("doomed-" + WAYS[way], () -> doomed(way, new Shape())));
        }
        awaitRest(start("class", () -> lockedClass(5)));
        awaitRest(start("class-enter", () -> lockedClass(5)));
        awaitRest(start("deep", () -> deep(1, 300)));
        awaitRest(start("looping", () -> looping(1)));
        awaitRest(start("initialising", () -> Initialised.touch()));
        awaitRest(start("reflected", () -> Waits.class.getDeclaredMethod("hot", int.class).invoke(null, 5)));
        awaitRest(start("handle", () -> {
            MethodHandles.lookup().findStatic(Waits.class, "hot", MethodType.methodType(void.class, int.class)).invokeExact(5);
        }));
        Class.forName("Waits$Square");
    }

    static void crowd(int size, int depth) throws Exception {
        keepLocks();
        warm();
        for (int each = 0; each < size; each++) {
            int way = each % 2 == 0 ? 1 : 5;
            awaitRest(start("crowd-" + each, () -> deep(way, depth)));
        }
    }

    // The backend accepts no connection, and so never answers.
    static void sockets() throws Exception {
        ServerSocket backend = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        retained.add(backend);
        for (int timeout : new int[] {0, 1_000_000}) {
            Socket socket = new Socket(backend.getInetAddress(), backend.getLocalPort());
            socket.setSoTimeout(timeout);
            start(timeout == 0 ? "reading" : "polling", () -> socket.getInputStream().read());
        }
        System.out.println(backend.getLocalPort());
    }

    // ---- Deadlocks.

    static final CountDownLatch initialisers = new CountDownLatch(2);
    static final CountDownLatch inBase = new CountDownLatch(1), deriving = new CountDownLatch(1);

    static void meet(CountDownLatch both) {
        both.countDown();
        quietly(both::await).run();
    }

    static class Prices { static { meet(initialisers); Taxes.touch(); } static void touch() {} }
    static class Taxes { static { meet(initialisers); Prices.touch(); } static void touch() {} }

    static class Base {
        static {
            inBase.countDown();
            quietly(() -> { deriving.await(); Thread.sleep(1000); }).run();  // nothing signals that Derived has begun
            new Derived();
        }
    }
    static class Derived extends Base {}

    interface Starter { Thread start(String name, Work work) throws Exception; }

    static void deadlock(String prefix, Starter starter) throws Exception {
        Object[] monitors = {new Cart(), new Stock()};
        ReentrantLock[] locks = {new ReentrantLock(), new ReentrantLock()};
        CountDownLatch withLocks = new CountDownLatch(2), withMonitors = new CountDownLatch(2);
        for (int each = 0; each < 2; each++) {
            int own = each;
            starter.start(prefix + "lock-" + own, () -> {
                locks[own].lock();
                meet(withLocks);
                locks[1 - own].lock();
            });
        }
        while (!locks[0].hasQueuedThreads() || !locks[1].hasQueuedThreads()) Thread.sleep(1);  // while carriers are free
        for (int each = 0; each < 2; each++) {
            int own = each;
            starter.start(prefix + "monitor-" + own, () -> {
                synchronized (monitors[own]) {
                    meet(withMonitors);
                    synchronized (monitors[1 - own]) { sink++; }
                }
            });
        }
    }

    static void deadlocks() throws Exception {
        deadlock("", Waits::start);
        start("prices", () -> Prices.touch());
        start("taxes", () -> Taxes.touch());
        start("base", () -> new Base());
        inBase.await();
        start("derived", () -> { retained.add(Derived.class); deriving.countDown(); new Derived(); });
    }

    // ---- Virtual threads.

    static class Pinning {
        static { parkForEver(); }
        static void touch() {}
    }

    static void virtual(int size) throws Exception {
        keepLocks();
        warm();
        ExecutorService executor = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        retained.add(executor);
        CountDownLatch started = new CountDownLatch(size);
        for (int each = 0; each < size; each++) {
            executor.execute(quietly(() -> {
                started.countDown();
                hot(5);
            }));
        }
        started.await();
        awaitRest(startVirtual("v-sleep", () -> deep(1, 40)));
        awaitRest(startVirtual("v-lock", () -> hot(4)));
        awaitRest(startVirtual("v-pinned", () -> Pinning.touch()));
        // After a yield, only its top frames come back onto the carrier's stack.
        awaitRest(startVirtual("v-thawed", () -> thawed(200)));
    }

    static class Thawed {
        static { parkForEver(); }
        static void touch() {}
    }

    static void thawed(int depth) {
        if (depth > 0) {
            thawed(depth - 1);
            return;
        }
        Thread.yield();
        Thawed.touch();
    }

    static void queue(int size) throws Exception {
        for (int each = 0; each < size; each++) startVirtual("v-queued", () -> {});
    }

    // ---- Code that comes and goes.

    /** The test compiles this again at other lines, and loads copies of it under other names. */
    static Runnable plugIn(String file, String name) throws Exception {
        String template = new String(Files.readAllBytes(Paths.get(file)), StandardCharsets.ISO_8859_1);
        byte[] bytes = template.replace("Plug00", name).getBytes(StandardCharsets.ISO_8859_1);
        plug = new ClassLoader(null) {
            Class<?> define() { return defineClass(name, bytes, 0, bytes.length); }
        }.define();
        return (Runnable) plug.getConstructor().newInstance();
    }

    static Class<?> plug;
    static Thread plugThread;

    static void unplug() throws Exception {
        WeakReference<Class<?>> old = new WeakReference<>(plug);
        plugThread.interrupt();
        plugThread.join();
        plug = null;
        plugThread = null;
        while (old.get() != null) System.gc();
        System.gc();
    }

    static void redefine(String file) throws Exception {
        instrumentation.redefineClasses(new ClassDefinition(plug, Files.readAllBytes(Paths.get(file))));
        awaitRest(start("redefined", ((Runnable) plug.getConstructor().newInstance())::run));
    }

    // ---- A safepoint that is never reached: compiled counted loops have no poll under Serial.

    static int spin(int rounds, int seed) {
        for (int round = 0; round < rounds; round++) {
            for (int step = 0; step < rounds; step++) seed = seed * 31 + (seed >>> 7) + step;
        }
        return seed;
    }

    static void hang() throws Exception {
        for (int round = 0; round < 12_000; round++) sink += spin(3, round);
        CountDownLatch spinning = new CountDownLatch(1);
        start("spinning", () -> {
            spinning.countDown();
            sink += spin(1_000_000, 1);
        });
        spinning.await();
        start("collecting", () -> {
            while (true) {
                Thread.sleep(200);
                System.gc();
            }
        });
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("end");
        for (String line; (line = commands.readLine()) != null; System.out.println("end")) {
            String[] words = line.split(" ");
            switch (words[0]) {
                case "waits": waits(); break;
                case "crowd": crowd(Integer.parseInt(words[1]), Integer.parseInt(words[2])); break;
                case "sockets": sockets(); break;
                case "deadlocks": deadlocks(); break;
                case "virtual": virtual(Integer.parseInt(words[1])); break;
                case "virtual_deadlocks": deadlock("v-", Waits::startVirtual); break;
                case "queue": queue(Integer.parseInt(words[1])); break;
                case "plug": plugThread = awaitRest(start("plug", plugIn(words[1], words[2])::run)); break;
                case "unplug": unplug(); break;
                case "redefine": redefine(words[1]); break;
                case "hang": hang(); break;
                case "settle": Thread.sleep(1500); break;
                case "collect": System.gc(); break;
                default: throw new IllegalArgumentException(line);
            }
        }
    }
}
