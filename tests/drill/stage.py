"""What a scenario can do: start a JVM, act on it, and record what jvmpulse says of it once a second.

It only peeks, so that jvmpulse rests as it would between two scrapes."""

import contextlib
import itertools
import json
import re
import subprocess
import time
from typing import NamedTuple

import pytest

from container import Container
from harness import Child, Exporter, Page, wait_for
from jdks import java_of


class Moment(NamedTuple):
    time: float
    page: Page


def findings(page):
    return {labels["finding"] for labels, _ in page.series("finding")}


def critical_findings(page):
    """Each with its subject."""
    return {labels["finding"]: labels.get("subject", "")
            for labels, _ in page.series("finding_info", severity="critical")}


class Java(Child):
    """A JVM that writes its output to a file. It has started once it has printed `ready`."""

    def __init__(self, command, output_path):
        self.output_path = output_path
        with open(output_path, "w") as output:
            super().__init__(command, stdin=subprocess.PIPE, stdout=output, stderr=output,
                             cwd=output_path.parent)

    def output(self):
        return self.output_path.read_text(errors="replace")

    def ended(self):
        return self.process.poll() is not None

    def wait_for_output(self, pattern, timeout=60):
        def printed():
            ended = self.ended()
            found = re.search(pattern, self.output(), re.MULTILINE)
            assert found or not ended, f"exited with {self.process.returncode}:\n{self.output()[-2000:]}"
            return found
        return wait_for(printed, f"the JVM to print {pattern}", timeout)

    def tell(self, line):
        print(line, file=self.process.stdin, flush=True)


class Stage(contextlib.ExitStack):
    """One run of one scenario. All that it starts, or is given by `enter_context`, ends with it."""

    def __init__(self, scenario, runtime, classes, folder, interrupted, rival=None):
        super().__init__()
        self.scenario = scenario
        self.runtime = runtime
        self.classes = classes
        self.folder = folder
        self.jvm = None  # the newest
        self.exporter = None
        self.moments = []
        self.began = None  # when the incident began: by default, when the first JVM was ready
        self.failed = None  # when the resource ran out
        self.faults = []
        self.notes = []
        self.rivals_moments = []
        self._rival_binary = rival  # another build, which watches too
        self._rival = None
        self._interrupted = interrupted
        self._numbers = itertools.count()

    def container(self, **limits):
        """Takes the arguments of Container. Skips where cgroups cannot be made."""
        try:
            return self.enter_context(Container(**limits))
        except OSError as error:
            pytest.skip(f"needs the right to make a cgroup: {error}")

    def first_in_line(self):
        """A prefix that keeps the machine's other work from starving a JVM, where that is allowed."""
        try:
            return self.enter_context(Container()).prefix
        except OSError:
            return []

    def new_file(self, stem, extension="log"):
        return self.folder / f"{stem}-{next(self._numbers)}.{extension}"

    def launch(self, main, *arguments, options=(), container=None, prefix=(), class_path=None):
        """Starts a class of demo/ or tests/drill/. `prefix` is a command that execs it, such as prlimit."""
        place = container.prefix if container else self.first_in_line()
        command = [*place, *prefix, java_of(self.runtime.jdk), "-Xmx128m",
                   f"-XX:+Use{self.runtime.collector}GC", *options, "-cp", class_path or self.classes, main,
                   *arguments]
        self.jvm = self.enter_context(Java(command, self.new_file("jvm")))
        return self.jvm

    def java(self, main, *arguments, **how):
        """Takes the arguments of `launch`, and waits until the JVM is ready."""
        jvm = self.launch(main, *arguments, **how)
        jvm.wait_for_output("^ready")
        return self.adopt(jvm)

    def adopt(self, jvm):
        """Makes a JVM that was started in another way the one to watch."""
        self.jvm = jvm
        self.began = self.began or time.monotonic()
        return jvm

    def start_exporter(self, *flags):
        """Needed only for other flags than --target.pid of the newest JVM."""
        log = self.new_file("jvmpulse")
        self.exporter = self.enter_context(Exporter(log, *flags, prefix=self.first_in_line()))
        if self._rival_binary:
            self._rival = self.enter_context(
                Exporter(self.new_file("rival"), *flags, binary=self._rival_binary,
                         prefix=self.first_in_line()))
        return self.exporter

    def watch(self, seconds, until=lambda page: False):
        """Records a page each second, for that long or until `until(page)`. Returns the last."""
        if not self.exporter:
            self.start_exporter(f"--target.pid={self.jvm.pid}")
        deadline = time.monotonic() + seconds
        while True:
            due = self.moments[-1].time + 1 if self.moments else 0
            if self._interrupted.wait(max(0, due - time.monotonic())):
                raise InterruptedError
            self.moments.append(Moment(time.monotonic(), self.exporter.peek()))
            if self._rival:
                self.rivals_moments.append(Moment(self.moments[-1].time, self._rival.peek()))
            if until(self.page) or time.monotonic() >= deadline:
                return self.page

    def watch_until_failure(self, seconds, pattern="OutOfMemoryError"):
        """Watches until the JVM ends or prints `pattern`, and takes that as the moment of failure."""
        def has_failed(_):
            return self.jvm.process.poll() is not None or re.search(pattern, self.jvm.output())
        page = self.watch(seconds, until=has_failed)
        if self.check(has_failed(page), f"the JVM did not fail within {seconds} s"):
            self.failed = self.moments[-1].time - 0.5  # it happened between the last two looks
        return page

    @property
    def page(self):
        return self.moments[-1].page

    def found(self, page):
        """For `until`: the page has each expected finding."""
        return findings(page) >= set(self.scenario.expect)

    def said_of(self, finding):
        """The `evidence` and `remedy` of a finding that holds now; else nothing."""
        targets = json.loads(self.exporter.get("/api/v1/status"))["targets"]
        said = {said["name"]: said for target in targets for said in target["findings"]}.get(finding, {})
        with open(self.folder / "said.txt", "a") as file:
            print(said, file=file)
        return said

    def begin(self):
        """The incident begins now."""
        self.began = time.monotonic()

    def check(self, holds, fault):
        """Fails the scenario with `fault`, unless `holds`. The scenario goes on."""
        if not holds:
            self.faults.append(fault)
        return bool(holds)

    def check_said(self, finding, part, words):
        """Checks that the finding has those words in that part, now or after the next dump."""
        if words not in (text := self.said_of(finding).get(part, "")):
            self.watch(15, until=lambda _: words in self.said_of(finding).get(part, ""))
            text = self.said_of(finding).get(part, "")
        return self.check(words in text, f"the {part} of {finding} lacks '{words}': {text}")

    def check_that_it_clears(self, seconds):
        page = self.watch(seconds, until=lambda page: not self.found(page))
        return self.check(not self.found(page), f"it is over, but {seconds} s later the finding still holds")

    def note(self, text):
        """Shown beside the scenario's score."""
        self.notes.append(text)
