"""jvmpulse when its standard error or its own sampling is stuck."""

import contextlib
import fcntl
import os
import re
import signal
import subprocess
import urllib.error

import pytest

from harness import BINARY, Child, Page, fetch, wait_for

DROPPED = "exporter_log_lines_dropped_total"


class PipedExporter(Child):
    """jvmpulse with its standard error on a small pipe, which is read only on request."""

    def __init__(self, *flags, interval="100ms", blocking=True):
        self.reader, writer = os.pipe()
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
        os.set_blocking(writer, blocking)
        os.set_blocking(self.reader, False)
        super().__init__([BINARY, "--web.listen-address=127.0.0.1:0", f"--target.pid={os.getpid()}",
                          f"--sample.interval={interval}", *flags], stdin=subprocess.DEVNULL, stderr=writer)
        os.close(writer)
        self.log = ""

    def __exit__(self, *_):
        self.kill()
        self.close_pipe()

    def close_pipe(self):
        if self.reader is not None:
            os.close(self.reader)
        self.reader = None

    def read_log(self):
        with contextlib.suppress(BlockingIOError):
            while chunk := os.read(self.reader, 65536):
                self.log += chunk.decode()
        return self.log

    def await_start(self):
        serves = wait_for(lambda: re.search(r"serves (http://[\d.]+:\d+)/", self.read_log()), "the start")
        self.url = serves[1]

    def value(self, name):
        return Page(fetch(self.url + "/metrics")).value(name)

    def health(self):
        try:
            return 200, fetch(self.url + "/-/healthy")
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def log_until_lines_are_dropped(self):
        def reload_and_count():
            for _ in range(200):
                self.process.send_signal(signal.SIGHUP)
                self.health()  # so that the signals do not merge into one
            return self.value(DROPPED)
        wait_for(reload_and_count, "dropped lines")

    def await_sample(self):
        before = self.value("exporter_cpu_seconds_total")
        wait_for(lambda: self.value("exporter_cpu_seconds_total") > before, "a new sample")


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "jvmpulse.yml"
    path.write_text("")
    return path


@pytest.fixture
def start_piped(cleanup, config):
    def start(**options):
        exporter = cleanup(PipedExporter(f"--config.file={config}", **options))
        exporter.await_start()
        assert exporter.value(DROPPED) == 0
        config.write_text("x" * 200 + ": 1")  # each reload now logs a long error
        return exporter
    return start


@pytest.mark.parametrize("pipe", ["unread", "closed"])
def test_sampling_and_sigterm_outlast_a_log_that_nobody_reads(start_piped, pipe):
    exporter = start_piped()
    if pipe == "closed":
        exporter.close_pipe()
    exporter.log_until_lines_are_dropped()
    exporter.await_sample()
    assert exporter.health() == (200, "OK\n")
    exporter.process.terminate()
    assert exporter.process.wait(30) == 0


@pytest.mark.parametrize("blocking", [True, False])
def test_a_reader_that_returns_gets_whole_lines_and_the_size_of_the_gap(start_piped, blocking):
    exporter = start_piped(blocking=blocking)
    exporter.log_until_lines_are_dropped()

    def reported_gap():
        length = len(exporter.log)
        if len(exporter.read_log()) == length:
            exporter.process.send_signal(signal.SIGHUP)
        return re.search(r"dropped (\d+) log lines", exporter.log)
    gap = int(wait_for(reported_gap, "a line about the gap")[1])
    wait_for(lambda: exporter.value(DROPPED) == gap, "the same count in the metric")

    exporter.process.terminate()
    wait_for(lambda: exporter.read_log().endswith(" stopping\n"), "the last line")
    assert all(len(re.findall(r"\d\dT\d\d:\d\d:\S+Z", line)) == 1 for line in exporter.log.splitlines())


def test_an_error_at_the_start_is_written_whole(cleanup, tmp_path):
    exporter = cleanup(PipedExporter(f"--path.procfs={tmp_path}/missing"))
    assert exporter.process.wait(30) != 0
    assert re.fullmatch(r"jvmpulse: path.procfs: .*missing.*\n", exporter.read_log())


def test_a_stalled_sampler_fails_the_probe_until_it_goes_on(start_piped, cleanup, config):
    resting = cleanup(PipedExporter(interval="1m"))
    resting.await_start()
    exporter = start_piped()
    config.unlink()
    os.mkfifo(config)  # the reload hangs on it, as on a disk that does not answer
    exporter.process.send_signal(signal.SIGHUP)
    wait_for(lambda: exporter.health()[0] == 503, "the probe to fail")
    assert "Sampling has stalled" in exporter.health()[1]
    assert resting.health()[0] == 200, "a long interval is no stall"

    config.write_text("")
    wait_for(lambda: exporter.health()[0] == 200, "the probe to pass")
