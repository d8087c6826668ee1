import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;

/** Shop on Netty. It calls the backend without blocking, and its four event loops also accept. */
public class NettyShop extends SimpleChannelInboundHandler<HttpObject> {
  private QueryStringDecoder address;

  @Override
  protected void channelRead0(ChannelHandlerContext client, HttpObject part) throws InterruptedException {
    if (part instanceof HttpRequest request) {
      address = new QueryStringDecoder(request.uri());
      if (address.path().equals("/upload")) {
        client.channel().config().setAutoRead(false);
        Shop.after(milliseconds()).execute(() -> client.channel().config().setAutoRead(true));
      }
    }
    if (!(part instanceof LastHttpContent)) return;
    switch (address.path()) {
      case "/poll" -> Shop.after(milliseconds()).execute(() -> answer(client));
      case "/upload" -> answer(client);
      default -> {
        Shop.record();
        if (Shop.suffers("blocking")) checkPassword();
        if (Shop.suffers("direct")) Shop.keep(client.alloc().directBuffer(1 << 20));
        callBackend(client);
      }
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext client, Throwable error) {
    error.printStackTrace();
    client.close();
  }

  private static void checkPassword() throws InterruptedException {
    Thread.sleep(600_000);
  }

  private long milliseconds() {
    return Long.parseLong(address.parameters().get("ms").get(0));
  }

  private static void callBackend(ChannelHandlerContext client) {
    new Bootstrap().group(client.channel().eventLoop()).channel(NioSocketChannel.class)
        .handler(new SimpleChannelInboundHandler<ByteBuf>() {
          @Override
          public void channelActive(ChannelHandlerContext backend) {
            backend.writeAndFlush(Unpooled.wrappedBuffer(new byte[] {'?'}));
          }

          @Override
          protected void channelRead0(ChannelHandlerContext backend, ByteBuf reply) {
            backend.close();
            answer(client);
          }
        })
        .connect("127.0.0.1", Shop.BACKEND_PORT);
  }

  private static void answer(ChannelHandlerContext client) {
    HttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
    HttpUtil.setContentLength(response, 0);
    client.writeAndFlush(response);
  }

  public static void main(String[] arguments) throws Exception {
    new ServerBootstrap().group(new MultiThreadIoEventLoopGroup(4, NioIoHandler.newFactory()))
        .channel(NioServerSocketChannel.class)
        .childHandler(new ChannelInitializer<Channel>() {
          @Override
          protected void initChannel(Channel channel) {
            channel.pipeline().addLast(new HttpServerCodec(), new NettyShop());
          }
        })
        .bind("127.0.0.1", Shop.PORT).sync();
    Shop.ready();
  }
}
