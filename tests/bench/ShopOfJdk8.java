import java.io.IOException;
import java.io.Writer;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The drill's servers need JDK 17. These are the last releases of Spring Boot and Kafka that run on 8 and 11. */
public class ShopOfJdk8 {
  static final int PORT = Integer.getInteger("port");

  @RestController
  @EnableAutoConfiguration
  public static class Spring {
    @GetMapping("/reset")
    String reset() throws IOException {
      try (Socket backend = new Socket("127.0.0.1", Integer.getInteger("backend.port"))) {
        backend.getOutputStream().write('?');
        backend.getInputStream().read();
      }
      return "ok";
    }

    public static void main(String[] arguments) {
      SpringApplication.run(Spring.class, "--server.address=127.0.0.1", "--server.port=" + PORT);
      System.out.println("ready");
    }
  }

  public static class Kafka {
    public static void main(String[] arguments) throws IOException {
      String controller = "127.0.0.1:" + Integer.getInteger("controller.port");
      Properties settings = new Properties();
      settings.put("process.roles", "broker,controller");
      settings.put("node.id", "1");
      settings.put("controller.quorum.voters", "1@" + controller);
      settings.put("controller.listener.names", "CONTROLLER");
      settings.put("listeners", "PLAINTEXT://127.0.0.1:" + PORT + ",CONTROLLER://" + controller);
      settings.put("log.dirs", "kafka-data");
      settings.put("log.cleaner.dedupe.buffer.size", "2097152");
      try (Writer file = Files.newBufferedWriter(Paths.get("kafka.properties"))) {
        settings.store(file, null);
      }
      StorageTool.execute(new String[] {"format", "--cluster-id=" + Uuid.randomUuid(), "-c", "kafka.properties"},
          System.out);
      new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM).startup();
      System.out.println("ready");
    }
  }
}
