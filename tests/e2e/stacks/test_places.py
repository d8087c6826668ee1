"""Findings that name a place in the code, on real JVMs and libraries. The drill has the slower ones."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from harness import ROOT, Child
from jdks import class_path_of, java_of
from vm.programs import eventually

LIBRARIES = ["com.zaxxer:HikariCP:6.3.3", "org.apache.commons:commons-dbcp2:2.13.0",
             "com.h2database:h2:2.3.232", "org.apache.httpcomponents:httpclient:4.5.14",
             "org.apache.httpcomponents.client5:httpclient5:5.5"]


@pytest.fixture(scope="module")
def class_path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("places")
    libraries = class_path_of(*LIBRARIES)
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-cp", libraries, "-d", folder,
                    Path(__file__).with_name("Borrowers.java"), ROOT / "tests/drill/scenarios/Places.java"],
                   check=True)
    return f"{folder}:{libraries}"


@pytest.fixture
def watch(cleanup, class_path, start_exporter):
    def start(jdk, main, *arguments):
        jvm = cleanup(Child(
            [java_of(jdk), "-Xmx64m", "-XX:TieredStopAtLevel=1", "-Djdk.virtualThreadScheduler.parallelism=2",
             "-cp", class_path, main, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        assert jvm.process.stdout.readline().strip() == "ready"
        print("begin", file=jvm.process.stdin, flush=True)
        return start_exporter(f"--target.pid={jvm.pid}")
    return start


def wait_for_finding(exporter, name, method, *phrases):
    """Until it names that method and has those phrases: its first wording may rest on too few dumps."""
    def check():
        targets = json.loads(exporter.get("/api/v1/status"))["targets"]
        evidence = "".join(finding["evidence"] for target in targets for finding in target["findings"]
                           if finding["name"] == name)
        subjects = [labels["subject"] for labels, _ in exporter.scrape().series("finding_info", finding=name)]
        # A lambda's name ends in a number of the compiler's choice.
        assert [re.sub(r"(\$\d+)?:\d+$", "", subject) for subject in subjects] == [method], evidence
        assert all(phrase in evidence for phrase in phrases), evidence
    eventually(check, timeout=120)


def test_an_exhausted_pool_says_whether_its_connections_are_in_use_or_leaked(watch):
    reading = "a socket to 127.0.0.1:"
    cases = {("hikari", "used"): ("HikariCP", "Borrowers.ask", reading),
             ("hikari", "leaked"): ("HikariCP", "Borrowers.findOrder", "they have leaked"),
             ("dbcp", "used"): ("DBCP", "Borrowers.ask", reading),
             ("http4", "used"): ("Apache HttpClient", "Borrowers.lambda$httpCall", reading),
             ("http5", "used"): ("Apache HttpClient", "Borrowers.lambda$httpCall", reading)}
    exporters = {case: watch(17, "Borrowers", *case) for case in cases}
    for case, (library, method, words) in cases.items():
        wait_for_finding(exporters[case], "connection_pool_exhausted", method, f"{library} connection", words)
        exporters[case].wait_for(
            lambda page: page.value("thread_activities", pool="orders", activity="connection_pool") == 3,
            f"three waiters in {case}")


def test_deadlocks_of_class_initialisers_and_of_virtual_threads(watch):
    initialisers, virtual = watch(17, "Places", "initialisers"), watch(25, "Places", "virtualDeadlock")
    wait_for_finding(initialisers, "deadlock", "Places$Prices.<clinit>", "the initialiser of Places$Taxes")
    initialisers.wait_for(lambda page: page.value("deadlocked_threads") == 2, "both threads")
    wait_for_finding(virtual, "deadlock", "Places.transfer", "a ReentrantLock held by a virtual thread")
    virtual.wait_for(lambda page: page.value("virtual_threads", state="parked") == 2, "both threads")


def test_a_parallel_stream_in_an_initialiser_is_a_deadlock(watch):
    wait_for_finding(watch(17, "Places", "parallelInitialiser"), "deadlock", "Places$Rates.<clinit>")


def test_pinned_carriers_are_counted_and_their_method_is_named(watch):
    exporter = watch(21, "Places", "pinned")
    wait_for_finding(exporter, "virtual_threads_stuck", "Places.lookUpStock")
    exporter.wait_for(lambda page: [page.value(f"virtual_thread_{name}") for name in (
        "pinned_carriers", "carriers", "queued_tasks")] == [2, 2, 198], "the counts")
