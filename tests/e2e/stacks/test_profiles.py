"""`jvmpulse profile` on JVMs whose use of the CPU is known."""

import errno
import math
import os
import platform
import subprocess
import tempfile
from pathlib import Path

import pytest

from collapsed import Profile, profile_of
from harness import BINARY, wait_for
from namespaces import as_first_process
from seccomp import refusing
from vm.programs import Program

pytestmark = [pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64"),
              pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to sample and to change user")]

EXACT = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]
NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
SHARES = {"Busy.sixty": 0.6, "Busy.thirty": 0.3, "Busy.ten": 0.1}
NO_STACK, TRUNCATED = "[no stack]", "[truncated]"


@pytest.fixture(scope="module")
def busy_classes():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "--release", "8", "-Xlint:-options",
                        "-d", folder, Path(__file__).with_name("Busy.java")], check=True)
        yield folder


@pytest.fixture
def start_busy(cleanup, busy_classes):
    def start(version, *workloads, **options):
        return cleanup(Program(busy_classes, f"{version}-G1", "Busy", *workloads, **options))
    return start


def sampled(pid, frame, least, *flags, duration="1s", **options):
    """Profiles until so many samples have the frame, which takes longer on a busy machine."""
    profile = Profile("")
    for _ in range(60):
        profile += profile_of(pid, duration, *flags, **options)
        if profile.count(frame) >= least:
            return profile
    raise AssertionError(f"too few samples of {frame} in {profile}")


def rings_of(pid):
    return Path(f"/proc/{pid}/maps").read_text().count("[perf_event]")


@pytest.mark.parametrize("version", [8, 17, 25, 27])
def test_loops_get_their_shares_and_a_runaway_regex_its_caller(start_busy, version):
    jvm = start_busy(version, "shares", options=EXACT)
    profile = sampled(jvm.pid, "Busy.shares", 200)
    count = profile.count("Busy.shares")
    for method, share in SHARES.items():
        error = math.sqrt(share * (1 - share) / count)
        assert profile.share(method, "Busy.shares") == pytest.approx(share, abs=4.5 * error), profile
    assert profile.share("java.lang.Thread.run", "[shares]") > 0.9, profile
    assert "Inlining" not in profile.notes

    jvm.ask("stop")
    jvm.ask("regex")
    profile = sampled(jvm.pid, "Busy.validate", 50)
    path = ("java.lang.Thread.run", "Busy.work", "Busy.validate", "java.util.regex.Matcher.matches")
    assert profile.count(*path) > 0.9 * profile.count("[regex]"), profile


def test_interpreted_code_has_its_stacks_and_inlining_is_said_to_blur_compiled_code(start_busy):
    interpreted = start_busy(17, "regex", options=["-Xint"])
    profile = sampled(interpreted.pid, "Busy.validate", 50)
    assert profile.share("java.util.regex.Matcher.matches", "[regex]") > 0.9, profile
    interpreted.kill()
    assert "-XX:+DebugNonSafepoints" in sampled(start_busy(17, "shares").pid, "Busy.work", 1).notes


def test_a_thread_that_starts_meanwhile_is_sampled_and_idle_ones_get_no_ring(start_busy, cleanup):
    jvm = start_busy(17, "shares", *["idle"] * 100)
    command = [BINARY, "profile", str(jvm.pid), "--duration=4s", "--format=collapsed"]
    profiler = cleanup(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    assert wait_for(lambda: rings_of(profiler.pid), "a ring") < 20
    jvm.ask("stop")
    jvm.ask("regex")
    profile = Profile(profiler.communicate()[0])
    assert profile.share("Busy.validate", "[regex]") > 0.5, profile


def test_a_jvm_in_a_container_is_sampled_from_outside(start_busy):
    starter = start_busy(17, "regex", prefix=as_first_process()).pid
    [pid] = Path(f"/proc/{starter}/task/{starter}/children").read_text().split()
    assert sampled(pid, "Busy.validate", 30).share("Busy.validate", "[regex]") > 0.9


def test_a_virtual_thread_has_its_own_frames_with_those_in_the_heap(start_busy):
    profile = sampled(start_busy(25, "virtual", options=EXACT).pid, "Busy.work", 50)
    whole = [stack for stack in profile.stacks if {"Busy.sixty", "Busy.work"} <= set(stack)]
    assert whole and all(stack.count("Busy.descend") == 101 for stack in whole), profile
    assert not profile.count("java.util.concurrent.ForkJoinWorkerThread.run", "Busy.shares")


def test_a_stack_too_deep_to_copy_keeps_its_top_and_says_so(start_busy):
    profile = sampled(start_busy(17, "deep", options=["-Xint"]).pid, "Busy.shares", 30)
    assert profile.count("Busy.shares", "Busy.descend", TRUNCATED) == profile.count("Busy.shares"), profile


def test_a_wall_profile_gives_each_thread_its_time_whether_it_runs_or_waits(start_busy):
    jvm = start_busy(17, "nap", "regex", "device")
    profile = profile_of(jvm.pid, "3s", "--kind=wall")
    methods = {"[nap]": "Busy.nap", "[regex]": "Busy.validate", "[device]": "Busy.readDevice"}
    for pool, method in methods.items():
        assert profile.share(method, pool) > 0.7, profile
        assert profile.count(pool) == pytest.approx(profile.count("[main]"), rel=0.3), profile


def test_a_pool_whose_threads_each_use_less_than_a_period_has_stacks(start_busy):
    profile = sampled(start_busy(17, *["light"] * 80).pid, "Busy.work", 15, duration="3s")
    assert profile.share("Busy.work", "[light]") > 0.5, profile


@pytest.mark.skipif(Path("/proc/sys/kernel/perf_event_paranoid").read_text().strip() != "2",
                    reason="needs kernel.perf_event_paranoid=2")
def test_with_no_capability_time_in_the_kernel_has_no_stack(start_busy):
    jvm = start_busy(17, "regex", "device", prefix=NOBODY)
    may_trace = [*NOBODY, "--inh-caps=+sys_ptrace", "--ambient-caps=+sys_ptrace"]
    profile = sampled(jvm.pid, "[device]", 50, prefix=may_trace)
    assert profile.share("Busy.validate", "[regex]") > 0.8, profile
    assert profile.share(NO_STACK, "[device]") > 0.5, profile
    assert "PERFMON" in profile.notes
    assert sampled(jvm.pid, "[device]", 50).share("Busy.readDevice", "[device]") > 0.9


def test_with_no_right_to_sample_a_thread_has_its_cpu_time_and_no_stack(start_busy):
    jvm = start_busy(17, "regex", "idle")
    profile = sampled(jvm.pid, "[regex]", 30, prefix=refusing("perf_event_open", errno.EPERM))
    assert profile.share(NO_STACK, "[regex]") == 1 and not profile.count("[idle]"), profile
    assert "seccomp" in profile.notes
