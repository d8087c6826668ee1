// The JIT compilers.

#include <fmt/format.h>

#include <algorithm>

#include "findings/families.h"

namespace jvmpulse {
namespace {

constexpr Check kCompilerCheck{"compiler", "the JIT compilers"};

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
