package shop;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

final class Carts {
  private static final Map<Long, Cart> open = new ConcurrentHashMap<>();

  static void fill(long customer, byte[] order) {
    open.put(customer, new Cart(Arrays.copyOf(order, 2048)));
  }

  static void close(long customer) {
    open.remove(customer);
  }
}

final class Cart {
  final byte[] items;

  Cart(byte[] items) {
    this.items = items;
  }
}
