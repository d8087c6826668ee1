import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Endpoint;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.server.authorizer.AclCreateResult;
import org.apache.kafka.server.authorizer.AclDeleteResult;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.apache.kafka.server.authorizer.Authorizer;
import org.apache.kafka.server.authorizer.AuthorizerServerInfo;

/** A broker that is its own controller. Its authorizer asks Shop's backend, as those for LDAP or OPA do. */
public class KafkaBroker implements Authorizer {
  @Override
  public List<AuthorizationResult> authorize(AuthorizableRequestContext request, List<Action> actions) {
    try {
      if (actions.stream().anyMatch(action -> action.resourcePattern().resourceType() == ResourceType.TOPIC)) {
        Shop.record();
        Shop.callBackend();
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return Collections.nCopies(actions.size(), AuthorizationResult.ALLOWED);
  }

  @Override
  public Map<Endpoint, ? extends CompletionStage<Void>> start(AuthorizerServerInfo server) {
    Map<Endpoint, CompletableFuture<Void>> started = new HashMap<>();
    for (Endpoint endpoint : server.endpoints()) started.put(endpoint, CompletableFuture.completedFuture(null));
    return started;
  }

  @Override
  public List<CompletionStage<AclCreateResult>> createAcls(AuthorizableRequestContext request,
      List<AclBinding> bindings) {
    throw new UnsupportedOperationException();
  }

  @Override
  public List<CompletionStage<AclDeleteResult>> deleteAcls(AuthorizableRequestContext request,
      List<AclBindingFilter> filters) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Iterable<AclBinding> acls(AclBindingFilter filter) {
    return List.of();
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}

  public static void main(String[] arguments) throws IOException {
    System.setProperty("log4j2.level", "INFO");
    String controller = "127.0.0.1:" + Integer.getInteger("controller.port");
    Properties settings = new Properties();
    settings.putAll(Map.of(
        "process.roles", "broker,controller",
        "node.id", "1",
        "controller.quorum.voters", "1@" + controller,
        "controller.listener.names", "CONTROLLER",
        "listeners", "PLAINTEXT://127.0.0.1:" + Shop.PORT + ",CONTROLLER://" + controller,
        "log.dirs", "kafka-data",
        "log.cleaner.dedupe.buffer.size", "2097152",
        "authorizer.class.name", "KafkaBroker"));
    try (Writer file = Files.newBufferedWriter(Path.of("kafka.properties"))) {
      settings.store(file, null);
    }
    StorageTool.execute(new String[] {"format", "--cluster-id=" + Uuid.randomUuid(), "-c", "kafka.properties"},
        System.out);
    new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM).startup();
    Shop.ready();
  }
}
