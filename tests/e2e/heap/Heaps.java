package shop;

import java.io.*;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Inflater;

/**
 * Fills its heap as each line of its input says, and answers "end": "SHAPE COUNT" adds so many
 * elements to one holder. From then on, "garbage MB" makes that much garbage a second, and "churn COUNT"
 * replaces so many of the open carts and of a queue's a second, and keeps them as many. "serve MILLISECONDS" runs requests on
 * all cores but one, and prints their rate and their 99th percentile in microseconds.
 */
public class Heaps {
  public static void main(String[] arguments) throws Exception {
    Registry.BEANS.put("bus", new Bus());
    Mailer mailer = new Mailer();
    Registry.BEANS.put("executor", mailer.outbox);
    Registry.BEANS.put("mailer", mailer);
    mailer = null;
    List<Note> notes = new ArrayList<>();
    System.out.println("end");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; System.out.println("end")) {
      String[] words = line.split(" ");
      int count = Integer.parseInt(words[1]);
      if (words[0].equals("garbage")) {
        Garbage.start(count);
      } else if (words[0].equals("churn")) {
        Churn.start(count);
      } else if (words[0].equals("serve")) {
        Requests.serve(count);
      } else if (words[0].equals("local")) {
        for (int left = count; left > 0; left--) notes.add(new Note());
      } else {
        for (int left = count; left > 0; left--) add(words[0]);
      }
    }
    System.out.println(notes.size());
    System.exit(0);
  }

  static long serial;
  static final Random RANDOM = new Random(1);

  static void add(String shape) throws Exception {
    long key = ++serial;
    switch (shape) {
      case "map": Carts.open.put(key, new Cart()); break;
      case "ordered_map": Carts.recent.put(key, new Cart()); break;
      case "tree_map": Carts.sorted.put(key, new Cart()); break;
      case "linked_list": Carts.waiting.add(new Cart()); break;
      case "chain": Journal.last = new Entry(Journal.last); break;
      case "tree": Forest.add(key); break;
      case "nested": Shelves.add(); break;
      case "cache": Cache.add(key); break;
      case "two_indexes": Products.add(key); break;
      case "shared": Orders.ALL.add(new Order(Orders.some())); break;
      case "customers": Customers.ALL.add(new Customer()); break;
      case "history": Customers.ALL.get((int) (key % Customers.ALL.size())).history.add(new Note()); break;
      case "one_history": Customers.ALL.get(Customers.ALL.size() / 3).history.add(new Note()); break;
      case "listeners": ((Bus) Registry.BEANS.get("bus")).listeners.add(new Listener()); break;
      case "queue": ((Mailer) Registry.BEANS.get("mailer")).outbox.execute(new Mail()); break;
      case "thread_local": Audit.trail.get().add(new Note()); break;
      case "soft": Thumbnails.CACHE.add(new SoftReference<>(new byte[1000])); break;
      case "loaders": Plugins.loaded.add(new PluginLoader().plugin()); break;
      case "dead_loaders": new PluginLoader().plugin(); break;
      case "buffers": Uploads.pending.add(ByteBuffer.allocateDirect(4096).slice()); break;
      case "inflaters": Uploads.inflaters.add(new Inflater()); break;
      case "flow": Churn.FLOW.add(new Cart()); break;
      default: throw new IllegalArgumentException(shape);
    }
  }

  public static class Plugin {
    static final byte[] TABLE = new byte[10_000];
  }
}

/** Like a framework's map of beans. */
class Registry {
  static final Map<String, Object> BEANS = new ConcurrentHashMap<>();
}

class Cart {
  final byte[] items = new byte[100 + Heaps.RANDOM.nextInt(100)];
}

class Note {
  final long[] text = new long[24];
}

class Carts {
  static final ConcurrentHashMap<Long, Cart> open = new ConcurrentHashMap<>();
  static final Map<Long, Cart> recent = new LinkedHashMap<>();
  static final Map<Long, Cart> sorted = new TreeMap<>();
  static final List<Cart> waiting = new LinkedList<>();
}

class Entry {
  final Entry previous;
  final Cart cart = new Cart();

  Entry(Entry previous) { this.previous = previous; }
}

class Journal {
  static Entry last;
}

/** A binary search tree of random keys. */
class Forest {
  static Forest root;
  final long key;
  final Cart cart = new Cart();
  Forest left, right;

  Forest(long key) { this.key = key; }

  static void add(long serial) {
    Forest leaf = new Forest(Long.reverse(serial) ^ Heaps.RANDOM.nextInt());
    if (root == null) root = leaf;
    for (Forest node = root; node != leaf; node = leaf.key < node.key ? node.left : node.right) {
      if (leaf.key < node.key && node.left == null) node.left = leaf;
      if (leaf.key >= node.key && node.right == null) node.right = leaf;
    }
  }
}

/** Lists of lists of lists, none of them long. */
class Shelves {
  static final List<List<List<Cart>>> ALL = new ArrayList<>();

  static <T> List<T> lastOf(List<List<T>> lists) {
    if (lists.isEmpty() || lists.get(lists.size() - 1).size() >= 300) lists.add(new ArrayList<>());
    return lists.get(lists.size() - 1);
  }

  static void add() { lastOf(lastOf(ALL)).add(new Cart()); }
}

/** Its entries are in a map and in a doubly linked list. */
class Cache {
  static final Map<Long, Cache> ENTRIES = new HashMap<>();
  static Cache newest;
  final Cart cart = new Cart();
  Cache older, newer;

  static void add(long key) {
    Cache entry = new Cache();
    entry.older = newest;
    if (newest != null) newest.newer = entry;
    ENTRIES.put(key, newest = entry);
  }
}

class Products {
  static final Map<Long, Products> BY_ID = new HashMap<>(), BY_CODE = new HashMap<>();
  final long[] prices = new long[20];

  static void add(long key) {
    Products product = new Products();
    BY_ID.put(key, product);
    BY_CODE.put(~key, product);
  }
}

class Order {
  final int[] catalogue;
  final Cart cart = new Cart();

  Order(int[] catalogue) { this.catalogue = catalogue; }
}

/** Many orders share a few large arrays, to which nothing else refers. */
class Orders {
  static final List<Order> ALL = new ArrayList<>();

  static int[] some() { return ALL.size() < 100 ? new int[25_000] : ALL.get(Heaps.RANDOM.nextInt(100)).catalogue; }
}

class Customer {
  final byte[] photo = new byte[2000];
  final List<Note> history = new ArrayList<>();
}

class Customers {
  static final List<Customer> ALL = new ArrayList<>();
}

class Listener {
  final int[] state = new int[50];
}

class Bus {
  final List<Listener> listeners = new ArrayList<>();
}

class Mail implements Runnable {
  final char[] body = new char[100];

  @Override public void run() {
    for (;;) LockSupport.park();
  }
}

class Mailer {
  final ExecutorService outbox = Executors.newFixedThreadPool(1);
}

class Audit {
  static final ThreadLocal<List<Note>> trail = ThreadLocal.withInitial(ArrayList::new);
}

class Thumbnails {
  static final List<SoftReference<byte[]>> CACHE = new ArrayList<>();
}

class Plugins {
  static final List<Object> loaded = new ArrayList<>();
}

class PluginLoader extends ClassLoader {
  Object plugin() throws Exception {
    ByteArrayOutputStream code = new ByteArrayOutputStream();
    try (InputStream file = Heaps.class.getResourceAsStream("Heaps$Plugin.class")) {
      byte[] piece = new byte[4096];
      for (int size; (size = file.read(piece)) > 0; ) code.write(piece, 0, size);
    }
    return defineClass("shop.Heaps$Plugin", code.toByteArray(), 0, code.size()).getConstructor().newInstance();
  }
}

class Uploads {
  static final List<ByteBuffer> pending = new ArrayList<>();
  static final List<Inflater> inflaters = new ArrayList<>();
}

class Garbage {
  static volatile byte[] latest;

  static void start(int megabytes) { repeat(megabytes * 1000, () -> latest = new byte[1000]); }

  static void repeat(int timesASecond, Runnable work) {
    Thread thread = new Thread(() -> {
      for (;; LockSupport.parkNanos(10_000_000)) {
        for (int count = 0; count < timesASecond / 100; count++) work.run();
      }
    }, "load");
    thread.setDaemon(true);
    thread.start();
  }
}

class Churn {
  static final Queue<Cart> FLOW = new LinkedBlockingQueue<>();

  static void start(int timesASecond) {
    long last = Heaps.serial;
    Garbage.repeat(timesASecond, () -> {
      Carts.open.replace(1 + (long) (Heaps.RANDOM.nextDouble() * last), new Cart());
      if (FLOW.poll() != null) FLOW.add(new Cart());
    });
  }
}

/** Each looks at some carts, and makes a page of garbage. */
class Requests {
  static volatile Object page;

  static void serve(int milliseconds) throws InterruptedException {
    long end = System.nanoTime() + milliseconds * 1_000_000L;
    long[][] counts = new long[Math.max(1, Runtime.getRuntime().availableProcessors() - 1)][100_000];
    List<Thread> threads = new ArrayList<>();
    for (long[] byMicroseconds : counts) threads.add(new Thread(() -> serveUntil(end, byMicroseconds)));
    threads.forEach(Thread::start);
    for (Thread thread : threads) thread.join();
    long all = Arrays.stream(counts).flatMapToLong(Arrays::stream).sum();
    int percentile = -1;
    for (long faster = 0; faster < 0.99 * all; ) {
      percentile++;
      for (long[] byMicroseconds : counts) faster += byMicroseconds[percentile];
    }
    System.out.println(all * 1000.0 / milliseconds + " " + percentile);
  }

  static void serveUntil(long end, long[] byMicroseconds) {
    for (long start = System.nanoTime(), now; start < end; start = now) {
      int size = 0;
      for (int count = 0; count < 200; count++) {
        Cart cart = Carts.open.get(1 + ThreadLocalRandom.current().nextLong(Heaps.serial));
        size += cart == null ? 0 : cart.items.length;
      }
      page = new byte[size / 4];
      now = System.nanoTime();
      byMicroseconds[(int) Math.min((now - start) / 1000, byMicroseconds.length - 1)]++;
    }
  }
}
