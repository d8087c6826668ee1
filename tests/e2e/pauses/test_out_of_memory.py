"""OutOfMemoryErrors that real JVMs survive, and text that only looks like one."""

import subprocess

import pytest

from harness import ROOT, Child, wait_for
from jdks import java_of, tool_of


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs_out")
    subprocess.run([tool_of(8, "javac"), "-d", folder, ROOT / "tests/data/programs/RunsOut.java"], check=True)
    return folder


class RunsOut(Child):
    def __init__(self, program, folder, version, options, output=None):
        self.folder = folder
        folder.mkdir()
        command = [java_of(version), "-Xmx64m", "-XX:MaxDirectMemorySize=8m", *options,
                   "-cp", program, "RunsOut"]
        with open(folder / "out.txt", "w") as file:
            super().__init__(command, cwd=folder, stdin=subprocess.PIPE, stdout=output or file,
                             stderr=subprocess.STDOUT)
        self.perform("start")

    def perform(self, command):
        print(command, file=self.process.stdin, flush=True)
        wait_for((self.folder / command).exists, command)


@pytest.fixture
def start(cleanup, program, tmp_path):
    return lambda name, version, *options, **more: cleanup(
        RunsOut(program, tmp_path / name, version, options, **more))


def watch(watch_named, jvms, *flags):
    exporter = watch_named({jvm.folder.name: jvm.pid for jvm in jvms}, *flags)
    exporter.wait_for(lambda page: len(page.series("target_info")) == len(jvms), "the targets")
    return exporter


def subjects(page):
    return {labels["target"]: labels["subject"]
            for labels, _ in page.series("finding_info", finding="out_of_memory", severity="critical")}


def test_an_error_counts_where_the_jvms_state_agrees(start, watch_named):
    arrays = {"g1": start("g1", 17, "-XX:+UseG1GC"), "parallel": start("parallel", 8, "-XX:+UseParallelGC"),
              "serial": start("serial", 25, "-XX:+UseSerialGC"), "zgc": start("zgc", 25, "-XX:+UseZGC"),
              "shenandoah": start("shenandoah", 17, "-XX:+UseShenandoahGC")}
    direct = start("direct", 17, "-Xlog:gc*:file=gc.log")
    earlier = start("earlier", 17, "-XX:+UseG1GC")
    quoting = start("quoting", 17, "-XX:+UseG1GC", "-Xlog:gc")
    earlier.perform("array")
    exporter = watch(watch_named, [*arrays.values(), direct, earlier, quoting], "--no-read-memory")

    quoting.perform("quote")
    exporter.wait_for(lambda page: "earlier" in subjects(page), "the error from before")
    direct.perform("buffers")
    for jvm in arrays.values():
        jvm.perform("array")
    expected = {"direct": "direct_memory", "earlier": "heap", **dict.fromkeys(arrays, "heap")}
    page = exporter.wait_for(lambda page: expected.keys() <= subjects(page).keys(), "the errors")
    assert subjects(page) == expected
    assert not page.series("finding_info", target="quoting", severity="critical")
    assert page.value("gc_pause_seconds_count", target="quoting", kind="full") == 0


def test_with_its_output_in_a_pipe_the_check_rests_on_the_jvms_state(start, watch_named):
    jvm = start("piped", 17, "-XX:+UseG1GC", output=subprocess.PIPE)
    exporter = watch(watch_named, [jvm])
    exporter.wait_for(lambda page: page.value("all_clear") == 1, "an all-clear")
    jvm.perform("buffers")
    page = exporter.wait_for(
        lambda page: page.series("unchecked", check="out_of_memory", reason="output_not_in_file"), "a doubt")
    assert page.value("all_clear") == 0
