"""CPU profiles of running threads. See Busy.java and Calls.java."""
import math

import pytest

from stacks.collapsed import Profile

EXACT = ["-XX:+UseSerialGC", "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]
SHARES = {"Busy.sixty": 0.6, "Busy.thirty": 0.3, "Busy.ten": 0.1}
# Only its own code is compiled, at once and with nothing inlined.
SHORT_CALLS = ["-XX:+UseG1GC", "-Xbatch", "-XX:CompileThresholdScaling=0.02", "-XX:CompileCommand=quiet",
               "-XX:CompileCommand=compileonly,Calls*::*", "-XX:CompileCommand=dontinline,Calls*::*",
               "-XX:CompileCommand=exclude,Calls::interpreted"]
VIAS = [f"Calls.via{name}" for name in ("Calls", "Copy", "Clock", "Sine", "Allocation", "Native")]
CALLED = ["Calls.half", "Calls.interpreted", "Calls$Line.sides", "Calls$Triangle.sides", "Calls$Square.sides"]
CALLERS = {"Calls.main": "[main]", "Calls.round": "Calls.main", **dict.fromkeys(VIAS, "Calls.round"),
           **dict.fromkeys(CALLED, "Calls.viaCalls")}


def sampled(jvm, frame, least, duration="5s"):
    """Profiles until so many samples have the frame."""
    command = f"jvmpulse profile {jvm.pid} --duration={duration} --format=collapsed"
    profile = Profile("")
    for _ in range(30):
        profile += Profile(*jvm.guest.shell(command))
        if profile.count(frame) >= least:
            return profile
    raise AssertionError(f"too few samples of {frame} in {profile}")


def is_possible(stack):
    return all(CALLERS.get(callee, caller) == caller for caller, callee in zip(stack, stack[1:]))


def test_compiled_loops_get_their_shares_and_native_code_its_caller(start_jvm):
    jvm = start_jvm(EXACT, "Busy", "shares")
    profile = sampled(jvm, "Busy.shares", 300)
    count = profile.count("Busy.shares")
    for method, share in SHARES.items():
        error = math.sqrt(share * (1 - share) / count)
        assert profile.share(method, "Busy.shares") == pytest.approx(share, abs=4.5 * error), profile
    assert profile.share("java.lang.Thread.run", "[shares]") > 0.9, profile
    assert "Busy.sixty" in jvm.jcmd("Compiler.codelist")

    jvm.ask("stop")
    jvm.ask("device")
    profile = sampled(jvm, "Busy.readDevice", 100)
    assert profile.share("java.io.FileInputStream.readBytes", "[device]") > 0.7, profile

    jvm.ask("stop")
    jvm.ask("virtual")
    profile = sampled(jvm, "Busy.work", 50)
    whole = [stack for stack in profile.stacks if {"Busy.sixty", "Busy.work"} <= set(stack)]
    assert whole and all(stack.count("Busy.descend") == 101 for stack in whole), profile


def test_interpreted_code_has_its_stacks(start_jvm):
    profile = sampled(start_jvm(["-Xint"], "Busy", "regex"), "Busy.validate", 100)
    assert profile.share("java.util.regex.Matcher.matches", "[regex]") > 0.9, profile


@pytest.mark.parametrize("compiler", ["-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"], ids=["C1", "C2"])
def test_a_sample_at_any_instruction_has_a_stack_that_the_program_can_have(start_jvm, compiler):
    jvm = start_jvm([*SHORT_CALLS, compiler], "Calls")
    profile = sampled(jvm, "Calls.main", 1000, duration="12s")
    impossible = sum(count for stack, count in profile.stacks.items() if not is_possible(stack))
    assert impossible <= 0.01 * profile.count("[main]"), profile
    assert profile.share("Calls.round", "[main]") > 0.9, profile
    assert all(profile.count(method) for method in VIAS), profile
    # It does next to nothing itself, so what it gets was a callee's.
    assert sum(count for stack, count in profile.stacks.items()
               if stack[-1] == "Calls.round") < 0.05 * profile.count("[main]"), profile
