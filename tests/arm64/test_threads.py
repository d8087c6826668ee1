"""Thread dumps against the JVM's own, and deadlocks. See Waits.java."""
import json

import pytest

from guest import PATIENCE
from stacks.thread_print import COMPILING, Dump, parse_frame, parse_thread_print
from vm.programs import eventually

DEADLOCKS = [["base", "derived"], ["lock-0", "lock-1"], ["monitor-0", "monitor-1"], ["prices", "taxes"]]


def dump_of(jvm):
    return Dump(jvm.guest.run("jvmpulse", "threads", jvm.pid, "--format=json"))


@pytest.mark.parametrize("collector", ["G1", "Z"])
def test_frames_lines_locks_and_deadlocks_equal_thread_print(start_jvm, collector):
    jvm = start_jvm([*COMPILING, f"-XX:+Use{collector}GC"], "Waits")
    for command in ("waits", "collect"):
        jvm.ask(command)
    port = int(jvm.ask("sockets"))

    def check():
        dump = dump_of(jvm)
        peers = {thread["name"]: thread["peer"] for thread in dump.threads if thread["peer"]}
        assert peers == dict.fromkeys(("reading", "polling"), f"127.0.0.1:{port}")
        printed, dump = parse_thread_print(jvm.jcmd("Thread.print")), dump_of(jvm)
        for tid, thread in printed.items():
            assert dump.as_printed(tid) == thread, dump.by_tid[tid]["group"]["details"]
        return dump, printed
    dump, printed = eventually(check, PATIENCE / 5)
    assert len(printed) >= 27
    assert any(frame.get("inlined") for frame in dump.named["hot-sleep"]["group"]["frames"])
    assert dump.owner_of("hot-enter") == dump.owner_of("cold-lock") == "keeper"
    assert dump.deadlocks() == []

    def has_deadlocks():
        assert dump_of(jvm).deadlocks() == DEADLOCKS
    jvm.ask("deadlocks")
    eventually(has_deadlocks, PATIENCE / 5)
    # It misses those of class initialisers.
    assert jvm.jcmd("Thread.print").count("Found one Java-level deadlock") == 2


def test_virtual_threads_equal_the_jvms_own_dump(start_jvm):
    jvm = start_jvm([*COMPILING, "-XX:+UseG1GC", "-Djdk.virtualThreadScheduler.parallelism=4"], "Waits")
    jvm.ask("virtual 5")
    jvm.ask("collect")

    def own(frames):
        return [frame for frame in frames or () if frame[0] == "Waits"]

    def check():
        jvm.jcmd("Thread.dump_to_file", "-overwrite", "-format=json", "/tmp/dump")
        containers = json.loads(jvm.guest.run("cat", "/tmp/dump"))["threadDump"]["threadContainers"]
        theirs = {int(thread["tid"]): thread["stack"] for each in containers for thread in each["threads"]}
        virtual = [thread for thread in dump_of(jvm).threads if thread["virtual_state"]]
        assert sorted(thread["virtual_state"] for thread in virtual) == ["parked"] * 7 + ["pinned"] * 2
        for thread in virtual:
            assert own(thread["frames"]) == own(map(parse_frame, theirs[thread["id"]])) != []
    eventually(check, PATIENCE / 5)
