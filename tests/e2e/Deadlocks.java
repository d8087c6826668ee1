/** Two threads that take two locks in opposite orders, once a line comes on standard input. */
public class Deadlocks {
  static class Account {}

  static final java.util.concurrent.CyclicBarrier BOTH_HOLD_ONE = new java.util.concurrent.CyclicBarrier(2);

  static void transfer(Account from, Account to) {
    synchronized (from) {
      try {
        BOTH_HOLD_ONE.await();
      } catch (Exception error) {
        throw new IllegalStateException(error);
      }
      synchronized (to) {
        System.out.println("transferred");
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    System.out.println("ready");
    System.in.read();
    Account one = new Account();
    Account other = new Account();
    // The second name asks a terminal to show what follows it backwards.
    new Thread(() -> transfer(one, other), "debit").start();
    new Thread(() -> transfer(other, one), "credit\u202e").start();
  }
}
