import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Jobs that each compute for 12 s while they hold the only connection. */
public final class Batch {
  private static volatile String sink;

  public static void main(String[] arguments) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:h2:mem:batch");
    pool.setMaximumPoolSize(1);
    pool.setConnectionTimeout(600_000);
    ExecutorService workers = Executors.newFixedThreadPool(8);
    for (int i = 0; i < 8; i++) {
      workers.submit(() -> {
        try (Connection connection = pool.getConnection()) {
          for (long end = System.nanoTime() + 12_000_000_000L; System.nanoTime() < end; ) sink = Long.toString(end);
          return connection.isValid(1);
        }
      });
    }
    System.out.println("ready");
  }
}
