import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/** Does nothing, and so never collects, until a line on standard input makes it fill its heap. */
public final class Brittle {
  private static final List<byte[]> KEPT = new ArrayList<>();

  public static void main(String[] arguments) throws IOException {
    System.out.println("end");
    if (new BufferedReader(new InputStreamReader(System.in)).readLine() == null) {
      return;
    }
    while (true) {
      KEPT.add(new byte[1 << 16]);
    }
  }
}
