#include "exporter/discovery/service_name.h"

#include <re2/re2.h>

#include <array>

#include "base/text.h"
#include "sources/jvm/launch/given_launch.h"
#include "sources/jvm/launch/jvm_options.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kLongestName = 128;

std::string as_name(std::string_view text) { return printable(trim(text).substr(0, kLongestName)); }

std::string_view service_name_among(std::string_view attributes) {
  while (!attributes.empty()) {
    std::string_view value = next_field(attributes, ',');
    if (trim(next_field(value, '=')) == "service.name") return value;
  }
  return {};
}

// A line of a manifest goes on in the next one if that begins with a blank.
std::string manifest_value(std::string manifest, std::string_view key) {
  static const RE2 kContinuation("\r?\n ", RE2::Latin1);
  RE2::GlobalReplace(&manifest, kContinuation, "");
  return std::string(find_keyed_line(manifest, key).value_or(""));
}

std::string application_name_in(const std::string& manifest) {
  // A title is the project's name as a rule, and so the jar's, but it may be a sentence.
  static const RE2 kOneWord(R"([\pL\pN][-\pL\pN_.]*)");
  const std::string start_class = manifest_value(manifest, "Start-Class:");
  const std::string title = manifest_value(manifest, "Implementation-Title:");
  return !start_class.empty() && RE2::FullMatch(title, kOneWord) ? as_name(title)
                                                                 : name_from_main(start_class);
}

struct KnownLauncher {
  std::string_view name;
  std::string_view main_ending;
  std::string_view property;  // that must be set too, where the main says too little
};

constexpr auto kKnownLaunchers = std::to_array<KnownLauncher>({
    {"tomcat", "org.apache.catalina.startup.Bootstrap"},
    {"solr", "start.jar", "-Dsolr.solr.home="},
    {"jetty", "start.jar", "-Djetty.home="},
    {"jetty", "org.eclipse.jetty.start.Main"},
    {"jetty", "org.eclipse.jetty.xml.XmlConfiguration"},
    {"wildfly", "jboss-modules.jar"},
    {"weblogic", "weblogic.Server"},
    {"liberty", "ws-server.jar"},
    {"karaf", "org.apache.karaf.main.Main"},
    {"keycloak", "QuarkusEntryPoint", "-Dkc.home.dir="},
    {"kafka", "kafka.Kafka"},
    {"kafka-connect", "org.apache.kafka.connect.cli.ConnectDistributed"},
    {"zookeeper", "org.apache.zookeeper.server.quorum.QuorumPeerMain"},
    {"zookeeper", "org.apache.zookeeper.server.ZooKeeperServerMain"},
    {"cassandra", "org.apache.cassandra.service.CassandraDaemon"},
    {"elasticsearch", "org.elasticsearch.bootstrap.Elasticsearch"},
    {"opensearch", "org.opensearch.bootstrap.OpenSearch"},
    {"gradle", "org.gradle.launcher.daemon.bootstrap.GradleDaemon"},
    {"maven", "org.codehaus.plexus.classworlds.launcher.Launcher", "-Dmaven.home="},
});

}  // namespace

std::string name_from_main(std::string_view main) {
  // Without its version, a jar keeps its name through an upgrade.
  static const RE2 kFile(R"((?:.*/)?([^/]+?)(?:[-_]v?\d+\.\d[^/]*)?\.(?i:jar|war|java))");
  static const RE2 kClass(
      R"((?:.*/)?(?:[\pL\pN_$]+\.)*?((?:[\pL\pN_$]+\.)?(?:Main|MainKt|App|Application)|[\pL\pN_$]+))");
  std::string name;
  const std::string word = printable(main);
  if (!RE2::FullMatch(word, kFile, &name)) RE2::FullMatch(word, kClass, &name);
  return printable(name.substr(0, kLongestName));
}

std::string unpacked_application_name(const Process& process, std::string_view main) {
  constexpr std::size_t kLongestManifest = std::size_t{1} << 20;
  constexpr int kMostEntriesTried = 8;
  if (!main.starts_with("org.springframework.boot.loader.") || !main.ends_with("Launcher")) return "";
  const GivenLaunch launch = read_given_launch(process);
  const Environment environment(process.directory);
  for (const std::string_view chosen :
       {last_value_of(launch.options, "-Dloader.main="), environment["LOADER_MAIN"]}) {
    if (!chosen.empty() && main.ends_with(".PropertiesLauncher")) return name_from_main(chosen);
  }
  std::string_view class_path = launch.class_path.empty() ? environment["CLASSPATH"] : launch.class_path;
  if (class_path.empty()) class_path = ".";
  const auto root = process.open_root();
  for (int tried = 0; root && tried < kMostEntriesTried && !class_path.empty(); ++tried) {
    const std::string entry(next_field(class_path, ':'));
    if (tried == 0 && (entry.ends_with(".jar") || entry.ends_with(".war"))) return name_from_main(entry);
    const auto manifest =
        root->read_file(absolute_path(process, entry) + "/META-INF/MANIFEST.MF", kLongestManifest);
    if (std::string name = manifest ? application_name_in(*manifest) : ""; !name.empty()) return name;
  }
  return "";
}

std::string declared_service_name(const std::vector<std::string>& options, const Environment& environment) {
  // In both frameworks a property beats a variable.
  for (const std::string_view declared :
       {last_value_of(options, "-Dotel.service.name="), environment["OTEL_SERVICE_NAME"],
        service_name_among(last_value_of(options, "-Dotel.resource.attributes=")),
        service_name_among(environment["OTEL_RESOURCE_ATTRIBUTES"]),
        last_value_of(options, "-Dspring.application.name="), environment["SPRING_APPLICATION_NAME"]}) {
    if (std::string name = as_name(declared); !name.empty()) return name;
  }
  return "";
}

std::string unit_name_in(std::string_view membership) {
  static const RE2 kUnit(R"((?m)^\d+:(?:name=systemd)?:.*/([^/\n]+)\.service$)");
  static const RE2 kRunsOthers(
      R"(run-.*|user@.*|.*getty@.*|app-.*@.*|sshd?(@.*)?|(ana)?crond?|atd|rc-local|cloud-final|supervisord?|)"
      R"(docker|containerd|crio|kubelet|k3s(-agent)?|nomad|slurmd|gitlab-runner|actions\.runner\..*)");
  static const RE2 kEscapedDash(R"(\\x2d)");
  std::string unit;
  if (!RE2::PartialMatch(std::string(membership), kUnit, &unit) || RE2::FullMatch(unit, kRunsOthers))
    return "";
  RE2::GlobalReplace(&unit, kEscapedDash, "-");
  return as_name(unit);
}

std::string launcher_name(std::string_view main, const std::vector<std::string>& options) {
  for (const KnownLauncher& launcher : kKnownLaunchers) {
    if (main.ends_with(launcher.main_ending) &&
        (launcher.property.empty() || !last_value_of(options, launcher.property).empty())) {
      return std::string(launcher.name);
    }
  }
  return main.ends_with("/start.jar") && contains(main, "jetty") ? "jetty" : "";
}

}  // namespace jvmpulse
