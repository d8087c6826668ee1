"""Why a real JVM ended, live and from the files that it left. The drill has every way of ending."""

import os
import pwd
import signal
import subprocess
from pathlib import Path

import pytest

from harness import BINARY, ROOT, Child
from jdks import java_of


@pytest.fixture(scope="module")
def ending_classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ending")
    source = ROOT / "tests" / "drill" / "Ending.java"
    subprocess.run(["javac", "--release", "8", "-Xlint:-options", "-d", folder, source], check=True)
    return folder


@pytest.fixture
def start_ending(cleanup, ending_classes, tmp_path):
    def start(version):
        command = ["prlimit", "--core=0", java_of(version), "-Xmx16m", "-XX:+UseSerialGC", "-Dkey=Hunter2",
                   "-cp", ending_classes, "Ending", "--password", "Hunter2"]
        jvm = cleanup(Child(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                            cwd=tmp_path, env={**os.environ, "USERNAME": "Hunter2"}))
        assert jvm.process.stdout.readline() == "ready\n"
        return jvm
    return start


def end(jvm, way):
    if isinstance(way, str):
        print(way, file=jvm.process.stdin, flush=True)
    else:
        jvm.process.send_signal(way)


def replay(path):
    text = subprocess.run([BINARY, "replay", path], text=True, capture_output=True, check=True).stdout
    assert "Hunter2" not in text and "No pauses" not in text
    return text


@pytest.mark.parametrize("version, way, reason, evidence", [
    (17, signal.SIGTERM, "orderly", "as after SIGTERM"),
    (21, signal.SIGKILL, "killed", "ended by SIGKILL"),
    (8, "heap", "out_of_memory_error", "status 1"),
    (25, "segv", "crash", "tells of SIGSEGV"),
])
def test_an_end_is_counted_and_logged(start_ending, start_exporter, version, way, reason, evidence):
    jvm = start_ending(version)
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=200ms")
    page = exporter.wait_for(lambda page: page.value("process_start_time_seconds"), "the target")
    assert page.value("target_exits_total", target="Ending", reason=reason) == 0
    end(jvm, way)  # it stays a zombie, which tells its status on any kernel
    page = exporter.wait_for(lambda page: page.value("target_exits_total"), "the exit")
    assert page.value("target_exits_total", target="Ending", reason=reason) == 1, exporter.log()
    exporter.wait_for_log(
        rf"Ending: .*\({reason}\)\. .*{evidence}.* Last findings: .* Last figures: heap \d+ of"
    )
    assert "Hunter2" not in exporter.log() + page.text + exporter.get("/api/v1/status")


def test_replay_of_a_crash_report(start_ending, tmp_path):
    jvm = start_ending(17)
    end(jvm, "segv")
    jvm.process.wait()
    report = tmp_path / f"hs_err_pid{jvm.pid}.log"
    assert "Hunter2" in report.read_text(errors="replace")
    assert "SIGSEGV in V [libjvm.so" in replay(report)


def test_replay_of_the_counters_that_a_killed_jvm_left(start_ending, tmp_path):
    jvm = start_ending(17)
    user = pwd.getpwuid(os.geteuid()).pw_name
    with Path(f"/tmp/hsperfdata_{user}/{jvm.pid}").open("rb") as counters:  # the next JVM will remove it
        jvm.kill()
        (tmp_path / "left").write_bytes(counters.read())
    text = replay(tmp_path / "left")
    assert "it was killed" in " ".join(text.split()) and "of 16 MiB" in text
