import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * What the servers do, whatever their framework. A line on standard input names the trouble that begins then.
 *
 * <pre>
 * GET /reset?token=T    logs a line, takes a lock and calls the backend
 * GET /poll?ms=N        a long poll, which holds no thread
 * POST /upload?ms=N     waits that long, and then reads the body
 * </pre>
 */
public final class Shop {
  static final int PORT = Integer.getInteger("port");
  static final int BACKEND_PORT = Integer.getInteger("backend.port");
  private static final List<Object> KEPT = new ArrayList<>();
  private static final Object LEDGER = new Object();
  private static volatile String trouble = "";

  /** Opens a pool of connections that stay idle, and waits for trouble. */
  static void ready() throws IOException {
    for (int i = 0; i < 40; i++) keep(new Socket("127.0.0.1", Integer.getInteger("cache.port")));
    System.out.println("ready");
    trouble = String.valueOf(new BufferedReader(new InputStreamReader(System.in)).readLine());
  }

  static boolean suffers(String kind) {
    return trouble.equals(kind);
  }

  static void keep(Object object) {
    synchronized (KEPT) {
      KEPT.add(object);
    }
  }

  static void record() {
    System.out.println("INFO shop.Accounts - a password was reset " + ".".repeat(200));
    synchronized (LEDGER) {
      if (suffers("convoy")) sleep(2500);
    }
    for (int size = 1 << 20; suffers("heap") && size > 0; ) {
      try {
        keep(new byte[size]);
      } catch (OutOfMemoryError error) {
        if (size == 1 << 20) error.printStackTrace();
        if ((size /= 32) == 0) throw error;
      }
    }
  }

  static void callBackend() throws IOException {
    try (Socket backend = new Socket("127.0.0.1", BACKEND_PORT)) {
      backend.getOutputStream().write('?');
      backend.getInputStream().read();
    }
  }

  static Executor after(long milliseconds) {
    return CompletableFuture.delayedExecutor(milliseconds, TimeUnit.MILLISECONDS, Runnable::run);
  }

  static void upload(InputStream body, long pause) throws IOException {
    sleep(pause);
    body.transferTo(OutputStream.nullOutputStream());
  }

  public static void sleep(long milliseconds) {
    try {
      Thread.sleep(milliseconds);
    } catch (InterruptedException error) {
      throw new IllegalStateException(error);
    }
  }
}
