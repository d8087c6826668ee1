package shop;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.util.StreamUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.WebRequest;

/**
 * A Spring Boot service whose requests leak in one of the usual ways. Java 8 and later.
 *
 * <p>A line on standard input begins the leak: its kind, and how many pieces a second, as in "map 300". A
 * piece takes 2 KB of heap, or is a class loader or a direct buffer of 32 KB. Leak or not, a bounded cache
 * keeps each page long enough for it to be promoted.
 */
@RestController
@EnableAutoConfiguration
public class LeakyShop {
  static final int PIECE = 2000;
  private static final AtomicLong PAGES = new AtomicLong();
  private static volatile Leak leak = new Leak("none", 0);

  private final Mailer mailer = new Mailer();
  private final PriceFeed prices = new PriceFeed();
  private final Map<Long, byte[]> recentPages = Collections.synchronizedMap(new RecentPages());

  @GetMapping("/reset")
  String page(WebRequest request) throws IOException, ReflectiveOperationException {
    for (int draft = 0; draft < 8; draft++) recentPages.put(PAGES.get(), new byte[16 << 10]);
    PAGES.incrementAndGet();
    Leak now = leak;
    for (int piece = now.piecesDue(); piece > 0; piece--) {
      switch (now.kind) {
        case "map": Carts.open.put(Carts.numbers.incrementAndGet(), new Cart()); break;
        case "thread_local": Audit.trail.get().add(new AuditEntry()); break;
        case "queue": mailer.outbox.execute(new Mail()); break;
        case "listeners": prices.listeners.add(new PriceWatcher()); break;
        case "sessions": basketOf(request).carts.add(new Cart()); break;
        case "loaders": Plugins.loaded.add(new PluginLoader().start()); break;
        case "buffers": Uploads.pending.add(ByteBuffer.allocateDirect(32 << 10)); break;
        default: throw new IllegalArgumentException(now.kind);
      }
    }
    return "ok";
  }

  /** The clients send no cookie, so each request gets a session of its own. */
  private static Basket basketOf(WebRequest request) {
    if (request.getAttribute("basket", WebRequest.SCOPE_SESSION) == null) {
      request.setAttribute("basket", new Basket(), WebRequest.SCOPE_SESSION);
    }
    return (Basket) request.getAttribute("basket", WebRequest.SCOPE_SESSION);
  }

  public static void main(String[] arguments) throws IOException {
    SpringApplication.run(
        LeakyShop.class, "--server.address=127.0.0.1", "--server.port=" + Integer.getInteger("port"));
    System.out.println("ready");
    String line = new BufferedReader(new InputStreamReader(System.in)).readLine();
    if (line != null) leak = new Leak(line.split(" ")[0], Double.parseDouble(line.split(" ")[1]));
  }
}

/** It goes by the clock, so that a busy machine delays it but does not stretch it. */
final class Leak {
  final String kind;
  private final double piecesASecond;
  private final long began = System.nanoTime();
  private long taken;

  Leak(String kind, double piecesASecond) {
    this.kind = kind;
    this.piecesASecond = piecesASecond;
  }

  synchronized int piecesDue() {
    int due = (int) ((System.nanoTime() - began) / 1e9 * piecesASecond - taken);
    taken += due;
    return due;
  }
}

final class RecentPages extends LinkedHashMap<Long, byte[]> {
  @Override protected boolean removeEldestEntry(Map.Entry<Long, byte[]> eldest) {
    return size() > 150;
  }
}

final class Carts {
  static final AtomicLong numbers = new AtomicLong();
  static final Map<Long, Cart> open = new ConcurrentHashMap<>();
}

final class Cart {
  final byte[] items = new byte[LeakyShop.PIECE];
}

final class Basket {
  final List<Cart> carts = new ArrayList<>();
}

final class Audit {
  static final ThreadLocal<List<AuditEntry>> trail = ThreadLocal.withInitial(ArrayList::new);
}

final class AuditEntry {
  final char[] text = new char[LeakyShop.PIECE / 2];
}

final class Mailer {
  final ExecutorService outbox = Executors.newFixedThreadPool(1);
}

/** It takes far longer to send one than to write it. */
final class Mail implements Runnable {
  final long[] body = new long[LeakyShop.PIECE / 8];

  @Override public void run() {
    LockSupport.parkNanos(100_000_000);
  }
}

final class PriceFeed {
  final List<PriceWatcher> listeners = new CopyOnWriteArrayList<>();
}

final class PriceWatcher {
  final float[] history = new float[LeakyShop.PIECE / 4];
}

final class Uploads {
  static final List<ByteBuffer> pending = Collections.synchronizedList(new ArrayList<>());
}

final class Plugins {
  static final List<Object> loaded = Collections.synchronizedList(new ArrayList<>());
}

/** Loads a plugin, with its own copy of a library's class. */
final class PluginLoader extends ClassLoader {
  Object start() throws IOException, ReflectiveOperationException {
    define("com.fasterxml.jackson.databind.ObjectMapper");
    return define("shop.PluginLoader$Discount").getConstructor().newInstance();
  }

  private Class<?> define(String name) throws IOException {
    try (InputStream file = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
      byte[] bytes = StreamUtils.copyToByteArray(file);
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  public static final class Discount {}
}
