package shop;

import java.util.Arrays;

final class Orders {
  private final byte[] table = new byte[64 << 10];

  synchronized byte[] find(long customer) {
    table[(int) (customer % table.length)]++;
    return Arrays.copyOf(table, table.length);
  }
}
