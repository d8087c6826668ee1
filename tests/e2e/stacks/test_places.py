"""Findings that name a place in the code, on real JVMs and libraries. The drill has the slower ones."""

import json
import subprocess
from pathlib import Path

import pytest

from harness import ROOT, Child
from jdks import class_path_of, java_of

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


def wait_for_finding(exporter, name):
    """The method that is its subject, its evidence, and the page."""
    page = exporter.wait_for(lambda page: page.series("finding", finding=name), name, timeout=120)
    (labels, _), = page.series("finding_info", finding=name)
    target, = json.loads(exporter.get("/api/v1/status"))["targets"]
    evidence, = (finding["evidence"] for finding in target["findings"] if finding["name"] == name)
    return labels["subject"].partition(":")[0], evidence, page


def test_an_exhausted_pool_says_whether_its_connections_are_in_use_or_leaked(watch):
    reading = "a socket to 127.0.0.1:"
    cases = {("hikari", "used"): ("HikariCP", "Borrowers.ask", reading),
             ("hikari", "leaked"): ("HikariCP", "Borrowers.findOrder", "they have leaked"),
             ("dbcp", "used"): ("DBCP", "Borrowers.ask", reading),
             ("http4", "used"): ("Apache HttpClient", "Borrowers.lambda$httpCall", reading),
             ("http5", "used"): ("Apache HttpClient", "Borrowers.lambda$httpCall", reading)}
    exporters = {case: watch(17, "Borrowers", *case) for case in cases}
    for case, (library, method, words) in cases.items():
        subject, evidence, page = wait_for_finding(exporters[case], "connection_pool_exhausted")
        assert subject.startswith(method), evidence
        assert f"{library} connection" in evidence and words in evidence, evidence
        assert page.value("thread_activities", pool="orders", activity="connection_pool") == 3


def test_deadlocks_of_class_initialisers_and_of_virtual_threads(watch):
    initialisers, virtual = watch(17, "Places", "initialisers"), watch(25, "Places", "virtualDeadlock")
    subject, evidence, page = wait_for_finding(initialisers, "deadlock")
    assert subject == "Places$Prices.<clinit>" and "the initialiser of Places$Taxes" in evidence
    assert page.value("deadlocked_threads") == 2
    subject, evidence, page = wait_for_finding(virtual, "deadlock")
    assert subject == "Places.transfer" and "a ReentrantLock held by a virtual thread" in evidence
    assert page.value("virtual_threads", state="parked") == 2


def test_a_parallel_stream_in_an_initialiser_is_a_deadlock(watch):
    subject, evidence, _ = wait_for_finding(watch(17, "Places", "parallelInitialiser"), "deadlock")
    assert subject == "Places$Rates.<clinit>", evidence


def test_pinned_carriers_are_counted_and_their_method_is_named(watch):
    subject, _, page = wait_for_finding(watch(21, "Places", "pinned"), "virtual_threads_stuck")
    assert subject == "Places.lookUpStock"
    assert page.value("virtual_thread_pinned_carriers") == page.value("virtual_thread_carriers") == 2
    assert page.value("virtual_thread_queued_tasks") == 198
