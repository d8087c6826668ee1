"""GC logs on standard output.

The JVMs share no counters, so that with --no-read-memory every pause must come from the log.
"""

import datetime
import json
import re
import subprocess
import threading
import uuid

import pytest

from harness import Cgroup, Child, wait_for
from jdks import java_of

SECRET = "hunter2"
APPLICATION_TEXT = f"INFO login with {SECRET}\nWARN [GC overhead] {SECRET}\nDEBUG {SECRET * 12000}\n"
SMALL_FILE_BYTES = 12_000


class LoggingJvm(Child):
    """The workload, logging to `stdout`. `printed()` gives what has arrived there."""

    def __init__(self, classes, version, stdout, prefix=()):
        options = ["-Xmx32m", "-Xmn4m", "-XX:+UseSerialGC", "-XX:+PerfDisableSharedMem",
                   "-XX:+PrintGCDetails" if version == 8 else "-Xlog:gc*"]
        super().__init__([*prefix, java_of(version), *options, "-cp", classes, "Workload", "garbage=30"],
                         stdin=subprocess.PIPE, stdout=stdout)

    def collections(self, printed, command="report"):
        def reports():
            return re.findall(r'"collections": *(\{.*?\})', printed())

        before = len(reports())
        print(command, file=self.process.stdin, flush=True)
        return sum(json.loads(wait_for(lambda: reports()[before:], "a report")[0]).values())

    def collect_more(self, printed, count):
        least = self.collections(printed) + count
        wait_for(lambda: self.collections(printed) >= least, "pauses")


class Runtime:
    """Copies a container's output to its log, with long lines in pieces, and rotates that."""

    def __init__(self, node, container_id):
        self.text = ""
        self.rotations = 0
        self.lock = threading.Lock()
        self.path = self.place_log(node, container_id)
        self.path.parent.mkdir(parents=True)
        self.path.touch()

    def copy(self, pipe):
        for line in pipe:
            self.write(line, 70)
            self.text += line

    def write(self, text, piece_bytes):
        with self.lock:
            if self.path.stat().st_size > SMALL_FILE_BYTES:
                self.rotations += 1
                self.rotate()
            now = datetime.datetime.now(datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%f000Z")
            with self.path.open("a") as log:
                for line in text.splitlines(keepends=True):
                    log.writelines(self.record(now, line[start:start + piece_bytes])
                                   for start in range(0, len(line), piece_bytes))


class Containerd(Runtime):
    scope = "cri-containerd"

    def place_log(self, node, container_id):
        on_host = "var/log/pods/shop_api-0_4fb0d4f6-f78f-4f52-93e0-b2f8ab664aed/app/0.log"
        (node / "var/log/containers").mkdir(parents=True)
        (node / f"var/log/containers/api-0_shop_app-{container_id}.log").symlink_to("/" + on_host)
        return node / on_host

    def record(self, now, piece):
        return f"{now} stdout F {piece}" if piece.endswith("\n") else f"{now} stdout P {piece}\n"

    def rotate(self):
        self.path.rename(f"{self.path}.20260101-{self.rotations:06}")


class Docker(Runtime):
    scope = "docker"

    def place_log(self, node, container_id):
        return node / f"var/lib/docker/containers/{container_id}/{container_id}-json.log"

    def record(self, now, piece):
        text = json.dumps({"log": piece, "stream": "stdout", "time": now}, separators=(",", ":"))
        return text.replace(">", "\\u003e") + "\n"

    def rotate(self):
        for number in range(self.rotations - 1, 0, -1):
            self.path.with_suffix(f".log.{number}").rename(f"{self.path}.{number + 1}")
        self.path.rename(f"{self.path}.1")


def counted(page):
    return page.value("gc_pause_seconds_count") or 0


def assert_counts_exactly(exporter, jvm, printed):
    def all_pauses():
        # Asked each time and after the scrape, since the last step before the rest may yet fill eden.
        page, collections = exporter.scrape(), jvm.collections(printed, "rest")
        return counted(page) >= collections and (page, collections)
    page, collections = wait_for(all_pauses, "all pauses")
    assert counted(page) == collections
    assert page.value("gc_log_losses_total") == 0
    assert SECRET not in page.text + exporter.get("/api/v1/status") + exporter.log()


@pytest.mark.parametrize("runtime_type, version, memory", [
    (Containerd, 25, "--no-read-memory"), (Containerd, 8, "--no-read-memory"),
    (Docker, 17, "--no-read-memory"), (Docker, 17, "--read-memory")])
def test_a_containers_rotating_log(cleanup, classes, start_exporter, tmp_path, runtime_type, version, memory):
    java_of(version)
    container_id = uuid.uuid4().hex * 2
    try:
        cgroup = cleanup(Cgroup(f"{runtime_type.scope}-{container_id}.scope", 2))
    except OSError as error:
        pytest.skip(f"needs the right to make a cgroup: {error}")
    runtime = runtime_type(tmp_path, container_id)
    jvm = cleanup(LoggingJvm(classes, version, subprocess.PIPE, cgroup.prefix))
    threading.Thread(target=runtime.copy, args=[jvm.process.stdout], daemon=True).start()

    def printed():
        return runtime.text

    jvm.collect_more(printed, 15)
    exporter = start_exporter(f"--target.pid={jvm.pid}", f"--path.logs={tmp_path}/var/log",
                              "--sample.interval=100ms", memory)
    exporter.wait_for(counted, "the backlog")
    for _ in range(3):
        runtime.write(APPLICATION_TEXT, 16384)
        jvm.collect_more(printed, 5)

    assert_counts_exactly(exporter, jvm, printed)
    assert runtime.rotations >= 3


@pytest.mark.parametrize("version, has_earlier_run", [(11, True), (21, True), (8, False)])
def test_a_plain_redirect(cleanup, classes, start_exporter, tmp_path, version, has_earlier_run):
    java_of(version)
    path = tmp_path / "catalina.out"
    with path.open("a") as output:
        if has_earlier_run:
            with LoggingJvm(classes, version, output) as earlier:
                earlier.collect_more(path.read_text, 5)
        jvm = cleanup(LoggingJvm(classes, version, output))
        jvm.collect_more(path.read_text, 10)
        exporter = start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=100ms", "--no-read-memory")
        exporter.wait_for(counted, "the backlog")
        output.write(APPLICATION_TEXT)
    jvm.collect_more(path.read_text, 10)

    assert_counts_exactly(exporter, jvm, path.read_text)


def test_jdk_8_in_an_older_file_counts_from_the_exporters_start(cleanup, classes, start_exporter, tmp_path):
    path = tmp_path / "nohup.out"
    with path.open("a") as output:
        with LoggingJvm(classes, 8, output) as earlier:
            earlier.collect_more(path.read_text, 20)  # two seconds at least
        jvm = cleanup(LoggingJvm(classes, 8, output))
    unseen = jvm.collections(path.read_text)
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--sample.interval=100ms", "--no-read-memory")
    page = exporter.wait_for(counted, "a pause")
    assert counted(page) <= jvm.collections(path.read_text, "rest") - unseen


def test_the_pauses_of_a_jvm_with_the_same_output_are_left_out(cleanup, classes, start_exporter, tmp_path):
    path = tmp_path / "shared.out"
    with path.open("a") as output:
        quiet = cleanup(LoggingJvm(classes, 17, output))
        quiet.collect_more(path.read_text, 2)
        quiet.collections(path.read_text, "rest")
        exporter = start_exporter(f"--target.pid={quiet.pid}", "--sample.interval=100ms")
        exporter.wait_for(lambda page: page.value("gc_pause_source_info", source="stdout"), "its own pauses")
        busy = cleanup(LoggingJvm(classes, 17, output))
    busy.collect_more(path.read_text, quiet.collections(path.read_text) + 20)
    assert counted(exporter.wait_for(counted, "its pauses")) == quiet.collections(path.read_text)
