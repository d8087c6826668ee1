package shop;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

final class Reports {
  static int monthly(Orders orders) {
    try (ServerSocket silentDatabase = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket query = new Socket(silentDatabase.getInetAddress(), silentDatabase.getLocalPort())) {
      synchronized (orders) {
        return query.getInputStream().read();
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
