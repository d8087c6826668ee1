import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.*;
import io.micrometer.core.instrument.binder.system.*;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.expositionformats.ExpositionFormats;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;

/**
 * A JVM with client_java's default JVM metrics, and the binders of Micrometer that Spring Boot installs.
 *
 * The commands on standard input are garbage, gc, and a library's name, which prints its page. Each answer
 * ends with "end".
 */
public class Instrumented {
  static volatile Object sink;

  public static void main(String[] arguments) throws Exception {
    JvmMetrics.builder().register();
    PrometheusMeterRegistry micrometer = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    MeterBinder[] binders = {
      new ClassLoaderMetrics(), new JvmMemoryMetrics(), new JvmGcMetrics(), new JvmThreadMetrics(),
      new JvmInfoMetrics(), new JvmCompilationMetrics(), new JvmHeapPressureMetrics(),
      new ProcessorMetrics(), new UptimeMetrics(), new FileDescriptorMetrics()};
    for (MeterBinder binder : binders) binder.bindTo(micrometer);
    ByteBuffer kept = ByteBuffer.allocateDirect(1 << 20);

    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in));
    for (String command = "ready"; command != null; command = commands.readLine()) {
      if (command.equals("garbage")) {
        for (int i = 0; i < 100; i++) {
          for (int j = 0; j < 1024; j++) sink = new byte[1008];
          Thread.sleep(10);
        }
      }
      if (command.equals("gc")) System.gc();
      if (command.equals("micrometer")) System.out.print(micrometer.scrape());
      if (command.equals("client_java")) {
        ExpositionFormats.init().getPrometheusTextFormatWriter()
            .write(System.out, PrometheusRegistry.defaultRegistry.scrape());
      }
      System.out.println("end");
    }
    sink = kept;
  }
}
