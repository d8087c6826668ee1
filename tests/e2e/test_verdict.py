"""From an all-clear to a critical finding and an exit, with default flags and in every view."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from harness import BINARY, JAVA, Child, wait_for


def run(*arguments, **options):
    return subprocess.run([BINARY, *arguments], text=True, timeout=120, **{"capture_output": True, **options})


@pytest.fixture
def bank(cleanup, tmp_path):
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-d", tmp_path,
                    Path(__file__).with_name("Deadlocks.java")], check=True)
    # It must be healthy on a busy machine too, where even idle threads wait for a CPU and memory is short.
    command = ["nice", "-n", "-15", JAVA, "-Xmx32m", "-cp", tmp_path, "Deadlocks"]
    jvm = cleanup(Child(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    assert jvm.process.stdout.readline() == "ready\n"
    return jvm


def deadlock(jvm):
    jvm.process.stdin.write("\n")
    jvm.process.stdin.flush()


def test_a_deadlock_ends_the_all_clear_and_is_logged_from_its_start_to_the_jvms_end(bank, start_exporter):
    exporter = start_exporter(f"--target.pid={bank.pid}")
    page = exporter.wait_for(lambda page: page.value("all_clear") == 1, "an all-clear")
    assert not page.series("unchecked")

    deadlock(bank)
    page = exporter.wait_for(lambda page: page.value("finding", finding="deadlock"), "the deadlock")
    place = "Deadlocks.transfer:15"
    assert page.value("finding_info", finding="deadlock", severity="critical", subject=place)
    assert page.value("all_clear") == 0
    exporter.wait_for_log(rf"warning .*deadlock \(critical: {place}\) opened.*debit.*threads {bank.pid}\)")
    status = exporter.get("/api/v1/status?target=Deadlocks")
    assert "\u202e" not in exporter.log() + page.text + json.dumps(json.loads(status), ensure_ascii=False)

    bank.kill()
    ended = wait_for(lambda: json.loads(exporter.get("/api/v1/status"))["ended_targets"], "its end")
    [finding] = ended[0]["findings"]
    assert "thread dump" in finding["remedy"] and str(bank.pid) not in finding["remedy"]


def test_scripts_can_fail_on_a_finding(bank):
    target = f"--target.pid={bank.pid}"
    healthy = run("check", target, "--fail-on=warning")
    assert healthy.returncode == 0 and healthy.stdout.endswith("1 target, no findings.\n"), healthy.stdout

    deadlock(bank)
    wait_for(lambda: run("check", target, "--fail-on=critical", "--duration=1s").returncode == 4, "a failure")
    top = run("top", target, "--fail-on=warning")  # with no duration it samples until each check is made
    assert top.returncode == 4 and "Threads are deadlocked (critical: Deadlocks.transfer:15)" in top.stdout
    assert "\u202e" not in top.stdout
    assert run("check", target, "--duration=1s").returncode == 0
    assert run("check", target, "--fail-on=fatal").returncode == 2


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to drop the right to trace")
def test_memory_that_is_refused_is_unchecked_and_memory_that_is_switched_off_is_not(bank, start_exporter):
    target = f"--target.pid={bank.pid}"
    refused = start_exporter(target, prefix=["setpriv", "--bounding-set=-sys_ptrace"])
    switched_off = start_exporter(target, "--no-read-memory")

    page = refused.wait_for(lambda page: page.value("all_clear") == 0, "a verdict")
    assert page.value("unchecked", check="deadlocks") and not page.series("finding", finding="deadlock")
    assert " warning " not in refused.log()
    page = switched_off.wait_for(lambda page: page.value("all_clear") == 1, "an all-clear")
    assert not page.series("unchecked")


@pytest.mark.parametrize("command", ["metrics", "check --duration=50ms", "top --once --duration=50ms"])
def test_a_full_disk_is_an_error(command):
    flags = [] if command == "metrics" else [f"--target.pid={os.getpid()}"]
    with open("/dev/full", "w") as full:
        done = run(*command.split(), *flags, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and "cannot write to standard output" in done.stderr
