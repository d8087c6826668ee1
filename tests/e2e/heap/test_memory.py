"""`jvmpulse memory`, its route, its metric and its findings."""

import json
import re
import urllib.error
import urllib.request

import pytest
from pytest import approx

from harness import LOOPBACK, Child
from heap.hoard import MIB, Hoard, memory_of, parts_of
from stacks.shop import holds_secret, run
from vm.programs import eventually

PARCELS = "static Hoard.parcels"


@pytest.fixture
def jvm(cleanup):
    running = cleanup(Hoard("17-Serial", options=["-Xmn8m", "-XX:TieredStopAtLevel=1"]))
    running.ask("parcels 20000")
    return running


def answer_of(exporter, query="", **headers):
    request = urllib.request.Request(f"{exporter.url}/api/v1/memory?{query}", headers=headers)
    try:
        with LOOPBACK.open(request, timeout=120) as response:
            status, body = response.status, response.read()
    except urllib.error.HTTPError as refusal:
        status, body = refusal.code, refusal.read()
    assert not holds_secret(body)
    return status, body.decode()


def json_of(exporter, query=""):
    status, body = answer_of(exporter, query)
    assert status == 200, body
    return json.loads(body)


def test_the_text_has_the_parts_the_holders_and_what_grew(jvm):
    jvm.ask(f"direct {8 * MIB}")
    jvm.ask("pack 200")

    def check():
        text = memory_of(jvm.pid, "--duration=2s")
        assert re.match(rf"Hoard \(pid {jvm.pid}\): memory at .* UTC\n\nResident memory: \d+ MiB, ", text)
        assert re.search(r"\n  direct buffers +8\.0 MiB +0 B +\d+(\.\d)?%  #+\n", text)
        assert re.search(rf"\n +\d+ MiB +\d+%  {PARCELS} \([\d,]+ Hoard\$Parcel\)\n +> ArrayList", text)
        assert re.search(rf"\nWhat grew in the heap .*\n\n.*\n +\+[\d.]+ [KM]iB +\d+%  {PARCELS} \(\+", text)
        assert "held by static Hoard.buffers" in text
    eventually(check)


def test_what_cannot_be_read_is_refused_with_the_cause(cleanup):
    other = cleanup(Child(["sleep", "600"]))
    result = run("memory", other.pid)
    assert (result.returncode, result.stdout) == (1, b"") and b"not a JVM" in result.stderr
    assert run("memory", other.pid, "--duration=soon").returncode == 2


def test_the_route_reads_on_request_and_gives_the_latest_for_free(jvm, start_exporter):
    exporter = start_exporter(f"--target.pid={jvm.pid}")

    def check_metric():
        parts = exporter.scrape().series("process_resident_part_bytes")
        assert len(parts) == 9
        assert sum(size for _, size in parts) == approx(jvm.kernel_count("Rss"), rel=0.05)
    eventually(check_metric)

    first = json_of(exporter)
    assert first["heap"]["holders"][0]["name"] == PARCELS
    jvm.ask(f"malloc 1 {40 * MIB} {40 * MIB}")
    jvm.ask("parcels 20000")
    growth = json_of(exporter, f"target={jvm.pid}")["growth"]
    assert parts_of(growth["resident"])["malloc_used"] == approx(40 * MIB, rel=0.15)
    assert growth["heap"]["holders"][0]["name"] == PARCELS
    assert json_of(exporter, "latest=1")["heap"]["time"] > first["heap"]["time"]
    assert PARCELS in memory_of(jvm.pid, f"--server={exporter.url}")
    assert run("memory", "nobody", f"--server={exporter.url}").returncode == 3

    for query in ("seconds=0", "seconds=301", "seconds=1&latest=1", "latest=yes", "format=xml"):
        assert answer_of(exporter, query)[0] == 400
    assert answer_of(exporter, "target=nobody")[0] == 404
    assert answer_of(exporter, "latest=1", Host="jvmpulse.example")[0] == 403

    assert any(answer_of(exporter)[0] == 429 for _ in range(20))
    status, text = answer_of(exporter, "latest=1&format=text")
    assert status == 200 and PARCELS in text


def test_without_reading_memory_the_route_says_so(jvm, start_exporter):
    exporter = start_exporter(f"--target.pid={jvm.pid}", "--no-read-memory")
    exporter.wait_for(lambda page: page.reason("native_memory") == "memory_not_read", "the reason")
    status, body = answer_of(exporter)
    assert status == 503 and "--no-read-memory" in body
    latest = json_of(exporter, "latest=1")
    assert (latest["resident"], latest["resident_reason"]) == (None, "memory_not_read")


def test_a_native_leak_is_named_by_the_holder_of_its_objects(jvm, start_exporter):
    exporter = start_exporter(f"--target.pid={jvm.pid}")
    jvm.ask("deflate 25")
    exporter.wait_for(lambda page: page.series("finding_info", finding="native_memory_growing",
                                               subject="static Hoard.deflaters"), "the finding", timeout=240)
