"""Thread dumps against the JVM's own. See Waits.java. JVMPULSE_RUNTIMES=all runs them on every runtime."""

import json
import os
import signal
import subprocess
import zipfile
from pathlib import Path

import pytest

from harness import wait_for
from jdks import VERSIONS
from thread_print import COMPILING, Dump, jcmd, parse_frame, parse_thread_print
from vm.programs import Program, compile_programs, eventually, runtimes

EACH_JDK = [f"{version}-G1" for version in VERSIONS]
EACH_COLLECTOR = [f"25-{collector}" for collector in ("Parallel", "Serial", "Shenandoah", "Z")]
CARRIERS = 4
SCHEDULER = [f"-Djdk.virtualThreadScheduler.{name}={CARRIERS}" for name in ("parallelism", "maxPoolSize")]

PLUG = """public class Plug00 implements Runnable {%s
    int count;
    void inner(boolean waits) throws InterruptedException { if (waits) Thread.sleep(1L << 50); else count++; }
    void compiled(boolean waits) throws InterruptedException { inner(waits); }
    public void run() {
        try {
            for (int round = 0; round < 12000; round++) compiled(false);
            compiled(true);
        } catch (InterruptedException stop) {}
    }
}"""


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    return compile_programs(tmp_path_factory.mktemp("waits"), [Path(__file__).with_name("Waits")])


@pytest.fixture(scope="module")
def plugs(tmp_path_factory):
    """The class file of Plug00, by how many lines its code is moved down."""
    def compile_plug(lines):
        folder = tmp_path_factory.mktemp("plug")
        (folder / "Plug00.java").write_text(PLUG % ("\n" * lines))
        return compile_programs(folder, [folder / "Plug00"]) / "Plug00.class"
    return {lines: compile_plug(lines) for lines in (0, 2)}


@pytest.fixture
def start(cleanup, programs, tmp_path):
    def start_program(runtime, *commands, options=()):
        options = [*COMPILING, *SCHEDULER, *options]
        # jcmd leaves a file in the working directory of a JVM that does not answer.
        jvm = cleanup(Program(programs, runtime, "Waits", options=options, prefix=["env", "-C", tmp_path]))
        for command in commands:
            jvm.ask(command)
        return jvm
    return start_program


def with_virtual_threads(*quick):
    return [runtime for runtime in runtimes(*quick) if int(runtime.split("-")[0]) >= 21]


def assert_equals_thread_print(jvm):
    def compare():
        printed = parse_thread_print(jcmd(jvm.version, jvm.pid, "Thread.print"))
        dump = Dump.of(jvm.pid)
        for tid, thread in printed.items():
            assert dump.as_printed(tid) == thread, dump.by_tid[tid]["group"]["details"]
        return dump, printed
    # The JVM's own threads come to rest, and a collection may move the locks between the two.
    return eventually(compare)


def wait_until_sockets_are_read(jvm):
    wait_for(lambda: sum(bool(thread["peer"]) for thread in Dump.of(jvm.pid).threads) >= 2, "both readers")


@pytest.mark.parametrize("runtime", runtimes(*EACH_JDK, *EACH_COLLECTOR))
def test_frames_lines_and_locks_equal_thread_print(start, runtime):
    jvm = start(runtime, "waits", "collect")
    port, = jvm.ask("sockets")
    wait_until_sockets_are_read(jvm)
    dump, printed = assert_equals_thread_print(jvm)
    assert len(printed) >= 27
    assert any(frame.get("inlined") for frame in dump.named["hot-sleep"]["group"]["frames"])
    assert [lock["class"] for lock in dump.named["hot-latch"]["holds"]] == ["Waits$Stock", "Waits$Cart"]
    assert dump.owner_of("hot-enter") == dump.owner_of("cold-lock") == "keeper"
    assert dump.owner_of("class-enter") == "class"
    assert dump.named["class-enter"]["waits_for"]["class"] == "Waits.class"
    peers = {thread["name"]: thread["peer"] for thread in dump.threads if thread["peer"]}
    assert peers == dict.fromkeys(("reading", "polling"), f"127.0.0.1:{int(port)}")
    assert dump.deadlocks() == []


@pytest.mark.parametrize("runtime", runtimes("8-Parallel", "17-G1", "27-G1"))
def test_deadlocks_of_monitors_locks_and_class_initialisers(start, runtime):
    jvm = start(runtime, "deadlocks")

    def check():
        dump = Dump.of(jvm.pid)
        assert dump.deadlocks() == [
            ["base", "derived"], ["lock-0", "lock-1"], ["monitor-0", "monitor-1"], ["prices", "taxes"]]
        return dump.named["prices"]["waits_for"]
    wait = eventually(check)
    assert (wait["kind"], wait["class"]) == ("class_initialiser", "Waits$Taxes")


def test_a_stopped_jvm_gives_the_same_dump(start):
    jvm = start("21-G1", "waits", "sockets")
    wait_until_sockets_are_read(jvm)
    running, printed = assert_equals_thread_print(jvm)
    os.kill(jvm.pid, signal.SIGSTOP)
    stopped = Dump.of(jvm.pid)
    assert {tid: stopped.as_printed(tid) for tid in printed} == printed
    assert stopped.named["polling"]["peer"] == running.named["polling"]["peer"]


def test_a_jvm_that_hangs_in_a_safepoint_shows_the_thread_that_holds_it_up(start):
    without_polls = ["-XX:-UseCountedLoopSafepoints", "-XX:-TieredCompilation"]
    jvm = start("17-Serial", "waits", "hang", options=without_polls)

    def check():
        dump = Dump.of(jvm.pid)
        spinning = dump.named["spinning"]  # it has a stack only where it may be sampled
        assert spinning["sampled"] or spinning["group"]["reason"] == "thread_runs"
        assert ("java.lang.System", "gc") in [frame[:2] for frame in dump.named["collecting"]["frames"] or ()]
        assert dump.owner_of("hot-enter") == "keeper"
    eventually(check)
    with pytest.raises(subprocess.TimeoutExpired):
        jcmd(jvm.version, jvm.pid, "Thread.print", timeout=1.5)


def shown_to_java(frames):
    """Java's own traces leave out the frames that the JDK marks as hidden."""
    hidden = ("$$Lambda", "jdk.internal.vm.Continuation", "VThreadContinuation$1")
    return [frame for frame in frames if not any(part in frame[0] for part in hidden)
            and frame[1] not in ("runWith", "yieldContinuation")]


@pytest.mark.parametrize("runtime", with_virtual_threads("21-G1", "25-Z", "27-G1"))
def test_virtual_threads_equal_the_jvms_own_dump(start, runtime, tmp_path):
    jvm = start(runtime, "virtual 50", "collect", "virtual_deadlocks")
    # Before JDK 24, a thread that waits for a monitor keeps its carrier.
    blocked, pinned = (0, 4) if jvm.version == 21 else (2, 2)

    def check():
        dump = Dump.of(jvm.pid)
        assert dump.deadlocks() == [["v-lock-0", "v-lock-1"], ["v-monitor-0", "v-monitor-1"]]
        summary = dump.json["virtual_threads"]
        assert (summary["count"], summary["pinned_carriers"]) == (58, pinned)
        assert summary["states"] == {
            "queued": 0, "running": 0, "parked": 54, "pinned": pinned, "blocked": blocked, "waiting": 0}
        return dump
    dump = eventually(check)
    assert dump.owner_of("v-lock") == "keeper"

    jcmd(jvm.version, jvm.pid, "Thread.dump_to_file", "-format=json", str(tmp_path / "dump"))
    containers = json.loads((tmp_path / "dump").read_text())["threadDump"]["threadContainers"]
    theirs = {int(thread["tid"]): thread["stack"] for each in containers for thread in each["threads"]}
    for thread in dump.threads:
        if thread["virtual_state"]:
            assert shown_to_java(thread["frames"]) == shown_to_java(map(parse_frame, theirs[thread["id"]]))


def test_threads_queue_once_every_carrier_is_pinned(start):
    jvm = start("21-G1", "virtual 0", "virtual_deadlocks")
    eventually(lambda: assert_summary(jvm, pinned_carriers=CARRIERS, carriers=CARRIERS))
    jvm.ask("queue 25")
    assert assert_summary(jvm, queued=25, count=33)["states"]["queued"] == 25


def test_many_virtual_threads_are_counted_and_sampled(start):
    jvm = start("25-G1", "virtual 10000")
    dump = Dump.of(jvm.pid)
    assert dump.json["virtual_threads"]["count"] == pytest.approx(10_004, abs=5)
    assert 2500 < sum(1 for thread in dump.threads if thread["virtual_state"] and thread["frames"]) < 4500


def assert_summary(jvm, **wanted):
    summary = Dump.of(jvm.pid).json["virtual_threads"]
    assert {name: summary[name] for name in wanted} == wanted
    return summary


def own_frames(dump, name):
    return [frame for frame in dump.named[name]["frames"] if frame[0].startswith("Plug")]


def served_frames(exporter, name):
    """An exporter keeps what it has decoded from one dump to the next."""
    def dump_at_rest():  # Java calls a thread asleep a moment before it is
        dump = Dump(exporter.get("/api/v1/threads"))
        return dump.named[name]["frames"] and not dump.named[name]["sampled"] and dump
    return own_frames(wait_for(dump_at_rest, f"{name} to sleep"), name)


def plug_frames(name, lines):
    return [(name, "inner", 3 + lines), (name, "compiled", 4 + lines), (name, "run", 8 + lines)]


@pytest.mark.parametrize("runtime", runtimes("8-Parallel", "25-Serial"))
def test_a_class_in_the_place_of_an_unloaded_one_has_its_own_name(start, start_exporter, plugs, runtime):
    jvm = start(runtime)
    exporter = start_exporter("--read-memory", f"--target.pid={jvm.pid}")
    exporter.wait_for(lambda page: page.series("threads"), "the threads")
    for name, lines in (("Plug00", 0), ("Plug01", 0), ("Plug01", 2), ("Plug02", 2), ("Plug03", 0)):
        jvm.ask(f"plug {plugs[lines]} {name}")
        assert served_frames(exporter, "plug") == plug_frames(name, lines)
        jvm.ask("unplug")


@pytest.mark.parametrize("runtime", runtimes("8-Parallel", "25-Serial"))
def test_old_frames_keep_their_lines_after_a_redefinition(start, start_exporter, plugs, runtime, tmp_path):
    with zipfile.ZipFile(tmp_path / "agent.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Premain-Class: Waits\nCan-Redefine-Classes: true\n")
    jvm = start(runtime, f"plug {plugs[0]} Plug00", options=[f"-javaagent:{tmp_path}/agent.jar"])
    exporter = start_exporter("--read-memory", f"--target.pid={jvm.pid}")
    exporter.wait_for(lambda page: page.series("threads"), "the threads")
    assert served_frames(exporter, "plug") == plug_frames("Plug00", 0)
    jvm.ask(f"redefine {plugs[2]}")
    assert served_frames(exporter, "plug") == plug_frames("Plug00", 0)
    assert served_frames(exporter, "redefined") == plug_frames("Plug00", 2)
    assert own_frames(Dump.of(jvm.pid), "plug") == plug_frames("Plug00", 0)
