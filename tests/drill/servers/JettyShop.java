import java.io.IOException;
import java.net.InetSocketAddress;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** Shop on Jetty. While a thread serves a request, its name has the whole address, secrets and all. */
public class JettyShop extends Handler.Abstract {
  @Override
  public boolean handle(Request request, Response response, Callback callback) throws IOException {
    Thread thread = Thread.currentThread();
    String name = thread.getName();
    thread.setName("Handling " + request.getMethod() + " " + request.getHttpURI().getPathQuery() + " from "
        + Request.getRemoteAddr(request));
    try {
      serve(request, () -> Content.Sink.write(response, true, "ok", callback));
    } finally {
      thread.setName(name);
    }
    return true;
  }

  private static void serve(Request request, Runnable answer) throws IOException {
    String milliseconds = Request.extractQueryParameters(request).getValue("ms");
    switch (request.getHttpURI().getPath()) {
      case "/poll" -> Shop.after(Long.parseLong(milliseconds)).execute(answer);
      case "/upload" -> {
        Shop.upload(Content.Source.asInputStream(request), Long.parseLong(milliseconds));
        answer.run();
      }
      default -> {
        Shop.record();
        Shop.callBackend();
        answer.run();
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    Server server = new Server(new InetSocketAddress("127.0.0.1", Shop.PORT));
    server.setHandler(new JettyShop());
    server.start();
    Shop.ready();
  }
}
