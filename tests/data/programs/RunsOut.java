import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/** Does what each line of its input says in a thread of its own, survives, and creates a file of that name. */
public class RunsOut {
  static final List<Object> held = new ArrayList<>();

  static void perform(String command) {
    switch (command) {
      case "buffers":
        while (true) held.add(ByteBuffer.allocateDirect(1 << 20));
      case "array":
        held.add(new byte[1 << 30]);
        break;
      case "quote":
        System.out.println("WARN the backend said java.lang.OutOfMemoryError: Java heap space");
        new RuntimeException("the backend failed", new OutOfMemoryError("Java heap space")).printStackTrace();
        System.out.println("[0.900s][info][gc] GC(0) Pause Full (G1 Compaction Pause) 63M->63M(64M) 9000.000ms");
        break;
      default:
    }
  }

  public static void main(String[] arguments) throws Exception {
    for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
      String command = input.nextLine();
      Thread thread = new Thread(() -> perform(command));
      thread.start();
      thread.join();
      new java.io.File(command).createNewFile();
    }
  }
}
