#include "tests/support/tasks.h"

#include <gmock/gmock.h>

#include <atomic>
#include <future>

#include "exporter/commands/serve.h"
#include "tests/exporter/http/client.h"
#include "tests/support/stopped_child.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

// The real server, watching one real process, with a task of ten seconds for that process.
class ServerWithLongTask {
 public:
  // The task works in steps for its first `stepping`, and then spends all the rest in one.
  ServerWithLongTask(Nanos interval, Nanos stepping) {
    Config config{.web = {.listen_addresses = {"127.0.0.1:0"}}, .pids = {child->pid()}};
    config.storage.is_on = false;
    config.settings.interval = interval;
    const ServiceControl control{
        .wait_until =
            [this, stop = stop_.get_future().share()](Nanos deadline) {
              if (stop.wait_for(deadline - steady_now()) == std::future_status::ready)
                return Signals::Event::kStop;
              ++ticks;
              return Signals::Event::kTimeIsUp;
            },
        .on_start =
            [this](const Sampler& sampler, const HttpServer& server) {
              started_.set_value({&sampler, &server});
            }};
    auto started = started_.get_future();
    serving_ = std::async(std::launch::async, [=] { run_service({}, config, control); });
    if (started.wait_for(kLongWait) != std::future_status::ready) serving_.get();
    std::tie(sampler_, server_) = started.get();
    start_task(stepping);
  }
  ServerWithLongTask(const ServerWithLongTask&) = delete;
  ServerWithLongTask& operator=(const ServerWithLongTask&) = delete;
  ~ServerWithLongTask() { stop(); }

  void stop() {
    if (!std::exchange(is_stopped_, true)) stop_.set_value();
  }
  std::string scrape() const { return HttpClient(*server_).ask("GET /metrics"); }

  std::optional<StoppedChild> child{std::in_place};
  std::atomic<int> ticks = 0;
  std::shared_ptr<LatestResult<bool>> is_in_long_step = std::make_shared<LatestResult<bool>>();
  TaskHandle task;

 private:
  void start_task(Nanos stepping) {
    // On a busy machine the first survey can outlast the first tick. The task is then left unstarted.
    const auto target = sampler_->find_target(1);
    if (!target) return;
    const auto step = [stepping, latest = is_in_long_step, began = steady_now()](const StepBudget& budget) {
      const bool is_long = steady_now() - began >= stepping;
      latest->post({.value = is_long, .at = steady_now()});
      burn(is_long ? StepBudget{.stop = budget.stop, .deadline = began + 10s} : budget);
      return is_long ? NextStep::none() : NextStep::in_turn();
    };
    task = target->tasks->start(task_of(step));
    comes_true([&] { return is_in_long_step->get() != nullptr; });
  }

  std::promise<void> stop_;
  bool is_stopped_ = false;
  std::promise<std::pair<const Sampler*, const HttpServer*>> started_;
  const Sampler* sampler_ = nullptr;
  const HttpServer* server_ = nullptr;
  std::future<void> serving_;  // last, so that it is waited for first
};

// Load can only lengthen a time, so the shortest of many is the server's own. A burst of load may last.
void expect_within(Nanos limit, const std::function<Nanos()>& attempt) {
  Nanos shortest = Nanos::max();
  const Nanos deadline = steady_now() + 45s;  // each test does this twice, and may take 2 minutes
  while (shortest >= limit && steady_now() < deadline) shortest = std::min(shortest, attempt());
  testing::Test::RecordProperty("microseconds", std::to_string(shortest / 1us));
  EXPECT_LT(shortest, limit);
}

void expect_prompt_cancellation(const std::function<void(ServerWithLongTask&)>& cause) {
  for (const Nanos stepping : {10s, 0s}) {
    expect_within(100ms, [&] {
      ServerWithLongTask server(15s, stepping);
      const Nanos caused_at = steady_now();
      cause(server);
      const bool is_cancelled = server.task.wait_for(kLongWait) == TaskHandle::End::kCancelled;
      return is_cancelled && server.ticks == 0 ? steady_now() - caused_at : Nanos::max();
    });
  }
}

TEST(LongTaskConcurrent, DelaysNoTickAndNoScrape) {
  for (const Nanos stepping : {10s, 0s}) {
    // The longest wait for the next tick and a scrape of it, in ten rounds.
    expect_within(50ms + 100ms, [&] {
      const ServerWithLongTask server(50ms, stepping);
      Nanos longest{};
      for (int round = 0; round < 10; ++round) {
        const Nanos began = steady_now();
        const int ticks = server.ticks;
        EXPECT_TRUE(comes_true([&] { return server.ticks > ticks; }));
        EXPECT_THAT(server.scrape(), testing::HasSubstr("jvmpulse_snapshot_age_seconds"));
        longest = std::max(longest, steady_now() - began);
      }
      return server.task.is_running() ? longest : Nanos::max();
    });
  }
}

TEST(LongTaskConcurrent, IsCancelledWhenItsProcessEndsLongBeforeTheNextTick) {
  expect_prompt_cancellation([](ServerWithLongTask& server) { server.child.reset(); });
}

TEST(LongTaskConcurrent, IsCancelledWhenTheServerStops) {
  expect_prompt_cancellation([](ServerWithLongTask& server) { server.stop(); });
}

// A source whose fact takes long work, which it does only on request.
class RequestedOptions {
 public:
  explicit RequestedOptions(std::shared_ptr<const TaskGroup> tasks) : tasks_(std::move(tasks)) {}

  void request() {
    if (running_.is_running()) return;
    running_ = tasks_->start(task_of([latest = latest_](const StepBudget& /*budget*/) {
      latest->post({.value = LaunchOptions{.max_heap = 7}, .at = steady_now()});
      return NextStep::none();
    }));
  }
  Result<LaunchOptions> read() const {
    const auto posted = latest_->get();
    return posted ? posted->value : Problem{.reason = Reason::kFirstSample};
  }

 private:
  std::shared_ptr<const TaskGroup> tasks_;
  std::shared_ptr<LatestResult<LaunchOptions>> latest_ = std::make_shared<LatestResult<LaunchOptions>>();
  TaskHandle running_;
};

TEST(RequestConcurrent, StartsItsSourcesTaskEvenIfItComesDuringARead) {
  const SlowLane lane;
  const std::array table{
      source_of<RequestedOptions>(&Facts::options, "options", Subject::kMachine, &SourceTarget::tasks)};
  SourceSet sources(table);
  const auto read = [&](const std::function<void()>& meanwhile = [] {}) {
    std::vector<Job> jobs;
    sources.schedule(
        {.tasks = lane.make_group()}, {}, [](const Source& /*source*/) { return true; }, jobs);
    meanwhile();
    for (const Job& job : jobs) job();
    Facts facts;
    sources.take_into(facts);
    return facts.options;
  };
  EXPECT_FALSE(read([&] { sources.request(&Facts::waits); }));
  EXPECT_FALSE(read([&] { sources.request(&Facts::options); }));
  ASSERT_TRUE(comes_true([&] { return static_cast<bool>(read()); }));
  EXPECT_EQ(read()->max_heap, 7);
}

}  // namespace
}  // namespace jvmpulse
