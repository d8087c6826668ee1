import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Shop on Spring Boot, with Tomcat and HikariCP as they come. */
@RestController
@EnableAutoConfiguration
public class SpringShop {
  private final JdbcTemplate database;

  SpringShop(JdbcTemplate database) {
    this.database = database;
    database.execute("CREATE ALIAS SLEEP FOR 'Shop.sleep'");
  }

  @GetMapping("/reset")
  String reset() throws IOException, SQLException {
    Shop.record();
    if (Shop.suffers("leak")) Shop.keep(database.getDataSource().getConnection());
    database.execute("CALL SLEEP(" + (Shop.suffers("query") ? 8000 : 20) + ")");
    Shop.callBackend();
    return "ok";
  }

  @GetMapping("/poll")
  CompletableFuture<String> poll(@RequestParam("ms") long milliseconds) {
    return CompletableFuture.supplyAsync(() -> "ok", Shop.after(milliseconds));
  }

  @PostMapping("/upload")
  String upload(InputStream body, @RequestParam("ms") long pause) throws IOException {
    Shop.upload(body, pause);
    return "ok";
  }

  public static void main(String[] arguments) throws IOException {
    SpringApplication.run(SpringShop.class, "--server.address=127.0.0.1", "--server.port=" + Shop.PORT);
    Shop.ready();
  }
}
