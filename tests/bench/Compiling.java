import java.util.Scanner;
import javax.tools.ToolProvider;
import one.profiler.AsyncProfiler;

/**
 * Runs javac with the given arguments, over and over, in the thread "javac". Each line of input is a command for
 * async-profiler, and is answered with "end".
 */
public class Compiling {
  public static void main(String[] arguments) throws Exception {
    AsyncProfiler profiler = AsyncProfiler.getInstance();
    Thread thread = new Thread(() -> {
      while (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) == 0) {}
      System.exit(1);
    }, "javac");
    thread.setDaemon(true);
    thread.start();
    System.out.println("end");
    for (Scanner input = new Scanner(System.in); input.hasNextLine(); System.out.println("end")) {
      profiler.execute(input.nextLine());
    }
  }
}
