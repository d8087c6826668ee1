import java.util.Arrays;

/**
 * Spends its time in short calls, stubs, intrinsics and the VM's own functions, where a top frame is hardest to
 * find. Only `round` calls the methods whose names begin with "via", and only `viaCalls` calls the others.
 */
public class Calls {
  interface Shape { int sides(); }
  static class Line implements Shape { public int sides() { return 1; } }
  static class Triangle implements Shape { public int sides() { return 3; } }
  static class Square implements Shape { public int sides() { return 4; } }

  static final Shape[] SHAPES = {new Line(), new Triangle(), new Square()};
  static final byte[] BYTES = new byte[4096];
  static final Object[] OBJECTS = new Object[256];
  static volatile long sink;

  public static void main(String[] arguments) {
    for (int left = 300; left > 0; left--) round(left);
    System.out.println("end");
    while (true) round(sink);
  }

  static void round(long seed) {
    sink = viaCalls(seed) + viaCopy() + viaClock() + viaSine(seed) + viaAllocation() + viaNative();
  }

  static long viaCalls(long sum) {
    for (int turn = 0; turn < 60; turn++) sum += SHAPES[turn % 3].sides() + half(sum) + interpreted(turn);
    return sum;
  }

  static long half(long number) { return number / 2; }

  /** The test keeps this one from the compilers. */
  static long interpreted(int number) { return number + 1; }

  static long viaCopy() {
    for (int turn = 0; turn < 4; turn++) {
      System.arraycopy(BYTES, turn, BYTES, 2048, 2000);
      System.arraycopy(OBJECTS, turn, OBJECTS, 128, 100);
    }
    return BYTES[5];
  }

  static long viaClock() {
    long sum = 0;
    for (int turn = 0; turn < 10; turn++) sum += System.nanoTime();
    return sum;
  }

  static long viaSine(long seed) {
    double sum = 0;
    for (int turn = 0; turn < 10; turn++) sum += Math.sin(turn + seed % 7) % 0.3;
    return (long) sum;
  }

  static long viaAllocation() {
    OBJECTS[0] = new int[2][3][4];
    return Arrays.hashCode(((int[][][]) OBJECTS[0])[1][2]);
  }

  static long viaNative() {
    return Runtime.getRuntime().freeMemory() + new Object().hashCode();
  }
}
