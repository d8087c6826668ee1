#include <fmt/core.h>

#include <filesystem>
#include <random>
#include <sstream>

#include "exporter/sampling/change_log.h"
#include "exporter/views/check/target_summary.h"
#include "exporter/views/metrics/metrics_page.h"
#include "exporter/views/status/status_page.h"
#include "tests/exporter/sampling/sampled_machine.h"

namespace jvmpulse {
namespace {

using Words = std::vector<std::string>;

class Secrets : public SampledMachine {
 protected:
  // Any command line of `java`, with any part of it in an argument file that may have changed since.
  void start_random_jvm(int pid) {
    Words words = some_of({{"-Xmx1g"},
                           {"-cp", "lib"},
                           {"-Downer=O'Brien"},
                           {"-Dquote=\""},
                           {"-Dpassword=Hunter2"},
                           {"-Dotel.resource.attributes=token=Hunter2"},
                           {"--add-opens", "a/b=c"},
                           {"-XX:VMOptionsFile=/missing"},
                           {"-verbose:gc"}});
    append(words,
           one_of<Words>({{"Shop"}, {"-jar", "shop.jar"}, {"-m", "acme/Shop"}, {"--module=acme/Shop"}}));
    append(words, some_of({{"Hunter2"},
                           {"--password", "Hunter2"},
                           {"-jar", "Hunter2.jar"},
                           {"-cp", "x", "Hunter2"},
                           {"-Xlog:gc:file=/Hunter2"},
                           {"-Xloggc:Hunter2"},
                           {"--module=Hunter2"},
                           {"@/Hunter2"},
                           {"-Dspring.application.name=Hunter2"},
                           {"--spring.application.name=Hunter2"},
                           {"-Dotel.resource.attributes=service.name=Hunter2"},
                           {"-XX:ErrorFile=/Hunter2"},
                           {"-Dotel.service.name=Hunter2"}}));
    const auto in_file = words.begin() + static_cast<std::ptrdiff_t>(random_() % (words.size() + 1));
    std::string file;
    for (auto word = words.begin(); word != in_file; ++word) file += *word + '\n';
    if (in_file != words.begin()) words.insert(words.erase(words.begin(), in_file), "@/args");
    words.insert(words.begin(), "java");
    machine.start(pid, words);
    machine.spawn(pid, pid + 2, "worker");
    machine.tree.write(
        fmt::format("proc/{}/environ", pid),
        one_of<std::string>({"PASSWORD=Hunter2", "HOSTNAME=Hunter2", "OTEL_RESOURCE_ATTRIBUTES=key=Hunter2",
                             "OTEL_SERVICE_NAME_KEY=Hunter2", "KUBERNETES_SERVICE_HOST=Hunter2"}));
    machine.tree.write(fmt::format("proc/{}/root/var/run/secrets/kubernetes.io/serviceaccount/token", pid),
                       "Hunter2");
    machine.tree.write(fmt::format("proc/{}/fd/.keep", pid), "");
    const std::string path = fmt::format("proc/{}/root/args", pid);
    const std::string text = one_of<std::string>({file, file, "", "-cp"});
    machine.tree.write(path, text);
    if (text == file) {
      const auto before_the_start = std::filesystem::file_time_type::clock::now() - std::chrono::hours(2);
      std::filesystem::last_write_time(machine.tree.path(path), before_the_start);
    }
    if (random_() % 2 == 0)
      machine.publish_counters(pid, FakeCounters().set("sun.rt.javaCommand", "Shop Hunter2"));
  }

  // The log's lines are made of the same names and details as `check`.
  std::string all_output() const {
    std::ostringstream out;
    StatusPage page("/metrics");
    page.record(snapshot, std::chrono::seconds(1));
    out << render_metrics_page(*snapshot) << serialize_status(page.status());
    for (const TargetSnapshot& target : snapshot->targets) summarize_target(target, TextWriter(out, {}));
    for (const auto& ended : snapshot->ended) out << describe_end(*ended);
    return out.str();
  }

 private:
  static void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

  template <typename Choice>
  Choice one_of(const std::vector<Choice>& choices) {
    return choices[random_() % choices.size()];
  }

  Words some_of(const std::vector<Words>& choices) {
    Words words;
    for (auto left = random_() % 4; left > 0; --left) append(words, one_of(choices));
    return words;
  }

  std::mt19937 random_{1};
};

TEST_F(Secrets, NoArgumentOfTheApplicationReachesAnyOutput) {
  constexpr int kJvmsAtOnce = 8;  // with the last round's, they fit `ulimit -n 1024`
  for (int round = 0; round < 25; ++round) {
    configure(round % 2 == 0 ? "" : "target.names: service");
    const int first = 1000 * (round + 1);
    for (int pid = first; pid < first + 10 * kJvmsAtOnce; pid += 10) start_random_jvm(pid);
    tick(std::chrono::hours(1));
    ASSERT_EQ(snapshot->targets.size(), kJvmsAtOnce);
    const std::string output = all_output();
    const std::size_t leak = output.find("Hunter2");
    ASSERT_EQ(leak, std::string::npos) << output.substr(leak - 100, 200);
    for (int pid = first; pid < first + 10 * kJvmsAtOnce; pid += 10) machine.end(pid);
  }
}

}  // namespace
}  // namespace jvmpulse
