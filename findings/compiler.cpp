// The JIT compilers.

#include <fmt/format.h>

#include <algorithm>

#include "base/format.h"
#include "findings/families.h"

namespace jvmpulse {
namespace {

constexpr Check kCompilerCheck{"compiler", "the JIT compilers"};

Answer judge_compiler_disabled(const Facts& facts, const Figures& figures) {
  if (!facts.hotspot) return facts.hotspot.problem();
  const Result<CompilerState>& compiler = figures.hotspot.compiler;
  if (!compiler) return compiler.problem();
  if (*compiler == CompilerState::kOn || *compiler == CompilerState::kNeverOn) return Answer::clear();
  std::string evidence = *compiler == CompilerState::kOff
                             ? "The code cache filled, and the JVM has switched its compiler off for good."
                             : "The code cache filled, and the compiler has not started again.";
  evidence += " Code that is not compiled yet stays interpreted, and many times slower.";
  const auto& cache = figures.hotspot.code_cache;
  return Diagnosis{
      std::move(evidence),
      cache && cache->max
          ? fmt::format("Restart it with -XX:ReservedCodeCacheSize above its {}.", in_mebibytes(*cache->max))
          : "Restart it with a larger -XX:ReservedCodeCacheSize."};
}

Answer judge_jit_warmup(const Facts& facts, const Figures& figures) {
  constexpr double kLeastJitShare = 1.0 / 3;
  constexpr double kLeastJitCores = 0.2;
  if (!figures.threads) return unknown_from(facts.threads);
  const auto jit = figures.threads->cores(Role::kJit);
  const auto all = figures.threads->cores();
  const double scale = figures.entitlement ? std::min(1.0, figures.entitlement->cores) : 1;
  if (!jit || !all || *jit < kLeastJitCores * scale || *jit < kLeastJitShare * *all) return Answer::clear();
  return Diagnosis{fmt::format("The JIT compilers used {:.2f} cores, {:.0f}% of the process's CPU time.",
                               *jit, 100 * *jit / *all),
                   "Send a new instance its traffic gradually, until this has passed."};
}

}  // namespace

std::vector<Rule> compiler_rules() {
  return {
      {.name = "compiler_disabled",
       .title = "The JIT compiler is off",
       .severity = Severity::kWarning,
       .check = kCodeCacheCheck,
       .meaning = "The code cache filled, and the compiler is off for good, or has been stopped for 20 s.",
       .advice = "Restart the JVM with a larger -XX:ReservedCodeCacheSize.",
       .sources = {&Facts::hotspot},
       .needs = {&Figures::hotspot},
       .judge = judge_compiler_disabled},
      {.name = "jit_warmup",
       .title = "JIT compilation dominates",
       .severity = Severity::kInfo,
       .check = kCompilerCheck,
       .meaning = "The compilers use a third of its CPU time, and 0.2 cores or a fifth of a smaller limit.",
       .advice = "Send a new instance its traffic gradually.",
       .sources = {&Facts::threads},
       .needs = {&Figures::threads, &Figures::entitlement},
       .judge = judge_jit_warmup},
  };
}

}  // namespace jvmpulse
