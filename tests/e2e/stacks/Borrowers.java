import com.zaxxer.hikari.HikariDataSource;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/** Exhausts a pool of two connections: Borrowers hikari|dbcp|http4|http5 used|leaked */
public final class Borrowers {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final String DATABASE = "jdbc:h2:mem:shop";
  private static final CountDownLatch TAKEN = new CountDownLatch(2);
  private static ServerSocket silentBackend;

  public static void main(String[] arguments) throws Exception {
    silentBackend = new ServerSocket(0, 50, LOOPBACK);
    if (arguments[0].startsWith("http")) {
      Callable<?> call = httpCall(arguments[0]);
      for (int i = 0; i < 5; i++) start("orders-" + i, call);
    } else {
      DataSource pool = dataSource(arguments[0]);
      pool.getConnection().createStatement().execute("CREATE ALIAS ASK FOR 'Borrowers.ask'");  // and leaks it
      TAKEN.countDown();
      start("reports-1", arguments[1].equals("used") ? () -> monthlyReport(pool) : () -> leak(pool));
      TAKEN.await();
      for (int i = 0; i < 3; i++) start("orders-" + i, () -> findOrder(pool));
    }
    System.out.println("ready");
    new BufferedReader(new InputStreamReader(System.in)).readLine();
  }

  static Object findOrder(DataSource pool) throws Exception {
    return pool.getConnection();
  }

  static Object monthlyReport(DataSource pool) throws Exception {
    return leak(pool).createStatement().execute("CALL ASK()");
  }

  static Connection leak(DataSource pool) throws Exception {
    Connection connection = pool.getConnection();
    TAKEN.countDown();
    return connection;
  }

  public static int ask() throws Exception {
    return new Socket(LOOPBACK, silentBackend.getLocalPort()).getInputStream().read();
  }

  private static DataSource dataSource(String library) {
    if (library.equals("dbcp")) {
      BasicDataSource pool = new BasicDataSource();
      pool.setUrl(DATABASE);
      pool.setMaxTotal(2);
      return pool;
    }
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(DATABASE);
    pool.setMaximumPoolSize(2);
    pool.setConnectionTimeout(600_000);
    return pool;
  }

  private static Callable<?> httpCall(String library) {
    String url = "http://127.0.0.1:" + silentBackend.getLocalPort();
    if (library.equals("http4")) {
      var client = org.apache.http.impl.client.HttpClients.custom().setMaxConnPerRoute(2).build();
      return () -> client.execute(new org.apache.http.client.methods.HttpGet(url));
    }
    var pool = new org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager();
    pool.setDefaultMaxPerRoute(2);
    var client = org.apache.hc.client5.http.impl.classic.HttpClients.createMinimal(pool);
    return () -> client.execute(new org.apache.hc.client5.http.classic.methods.HttpGet(url), response -> null);
  }

  private static void start(String name, Callable<?> work) {
    new Thread(new FutureTask<>(work), name).start();
  }
}
