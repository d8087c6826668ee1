#include "engines/copy_scan.h"

#include <map>
#include <memory>

#include "engines/copy_cache_size.h"
#include "tests/support/vectors.h"

namespace jvmpulse {
namespace {

Json to_fields(const CopyScanBatch& batch) {
  return {{"reports", batch.reports},
          {"scanned", batch.scanned},
          {"copied", batch.copied},
          {"waits", batch.waits}};
}

Json to_fields(const CopyScanRecord& record) {
  Json fields = to_fields(record.sum);
  fields.update({{"batches", record.batches},
                 {"threads", record.threads},
                 {"lists", record.lists},
                 {"queued", record.queued},
                 {"span_us", record.span / std::chrono::microseconds(1)},
                 {"factor", or_null(record.factor())}});
  return fields;
}

// Plays the garbage collector: the probes answer with the current step's inputs.
class CopyScanScript {
 public:
  Json apply(const Json& step) {
    step_ = step;
    const std::string op = step.at("op");
    if (op == "size_from_factor")
      return {{"bytes", copy_cache_size_from_factor(step.at("factor").get<double>())}};
    if (op == "size_from_load") {
      return {{"bytes", copy_cache_size_from_load(input("threads"), input("waiting"), input("queued"))}};
    }
    if (op == "begin_cycle") engine_.begin_cycle();
    if (op == "work") worker().work(input("scanned"), input("copied"));
    if (op == "drain") worker().drain();
    if (op == "flush") engine_.flush();
    if (op == "reset") engine_.reset();
    return state();
  }

 private:
  std::int64_t input(const char* name) const { return step_.value(name, std::int64_t{0}); }
  CopyScanWorker& worker() { return workers_.try_emplace(input("worker"), engine_).first->second; }

  CopyScanLoad load() const {
    return {std::chrono::microseconds(input("now_us")), input("threads"), input("lists"), input("queued")};
  }

  Json state() const {
    const CopyScanEngine::Progress progress = engine_.progress();
    Json records = Json::array();
    for (const CopyScanRecord& record : engine_.history()) records.push_back(to_fields(record));
    return {{"factor", or_null(engine_.factor())},
            {"published", progress.published},
            {"discarded", progress.discarded},
            {"open", to_fields(progress.open)},
            {"records", records}};
  }

  CopyScanEngine engine_{{.waiting = [this] { return input("waiting"); }, .load = [this] { return load(); }}};
  Json step_;
  std::map<std::int64_t, CopyScanWorker> workers_;
};

TEST(CopyScan, MatchesTheVectors) {
  check_vectors("copy_scan", [](const Json& /*config*/) -> VectorStep {
    return [script = std::make_shared<CopyScanScript>()](const Json& step) { return script->apply(step); };
  });
}

TEST(CopyScan, AnUnknownFactorSizesTheLargestCache) {
  EXPECT_EQ(copy_cache_size_from_factor(std::nullopt), kMaxCopyCacheBytes);
}

}  // namespace
}  // namespace jvmpulse
