"""Clients that stall or send too much, against the real binary."""

import contextlib
import http.client
import select
import socket
import urllib.parse
from pathlib import Path

import pytest

import crowd
from harness import PATIENCE, wait_for

SCRAPE = b"GET /metrics HTTP/1.1\r\nHost: test\r\n"
STALLS = {
    "silent": b"",
    "half a request": SCRAPE + b"X-Slow: ",
    "never reads": (SCRAPE + b"\r\n") * 1000,
}


@pytest.fixture
def exporter(start_exporter):
    return start_exporter("--target.match=^no such process$")


@pytest.fixture
def connect(exporter, cleanup):
    address = urllib.parse.urlsplit(exporter.url)

    def connect_and_send(data):
        client = cleanup(socket.create_connection((address.hostname, address.port), timeout=30))
        with contextlib.suppress(ConnectionError):  # a refusal may come before all is sent
            client.sendall(data)
        return client
    return connect_and_send


def answered(clients, seconds=0):
    return select.select(clients, [], [], seconds)[0]


def is_cut_while_dripping(client):
    """Sends a byte a second, twelve at most, until the server answers or hangs up."""
    for _ in range(12):
        if answered([client], seconds=1):
            return True
        with contextlib.suppress(ConnectionError):  # it may have hung up just now
            client.send(b"x")
    return False


@pytest.mark.quiet  # all must be over before the server's timeout drops the first
@pytest.mark.parametrize("stall", STALLS)
def test_150_stalled_clients_hold_up_neither_scrapes_nor_probes_nor_the_exit(exporter, connect, stall):
    clients = [connect(STALLS[stall]) for _ in range(150)]
    assert exporter.get("/-/healthy") == exporter.get("/-/ready") == "OK\n"
    assert exporter.scrape().value("build_info") == 1
    if stall != "never reads":
        assert not answered(clients), "the answers came only once the stalled clients were dropped"
    assert exporter.stop() == 0


def test_a_silent_client_and_one_that_drips_its_first_or_second_request_are_dropped(connect):
    silent, first = connect(STALLS["silent"]), connect(STALLS["half a request"])
    second = connect(b"GET /-/ready HTTP/1.1\r\nHost: test\r\n\r\n")
    response = http.client.HTTPResponse(second)
    response.begin()
    assert response.read() == b"OK\n"
    second.send(STALLS["half a request"])
    assert is_cut_while_dripping(first) and is_cut_while_dripping(second)
    assert answered([silent], seconds=PATIENCE)


def test_a_client_that_never_reads_is_dropped_though_it_has_more_requests_queued(connect):
    hang_up = select.poll()
    hang_up.register(connect(STALLS["never reads"]), select.POLLRDHUP)
    assert hang_up.poll(1000 * PATIENCE)


def unsent_bytes(port):
    """What the kernel has queued on each connection of the server."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    return [int(row[4].partition(":")[0], 16) for row in rows if row[1] == f"0100007F:{port:04X}"]


@pytest.mark.quiet  # the longer it takes, the more memory goes to history
@pytest.mark.timeout(400)  # sixteen samples of a full node
def test_slow_readers_of_a_large_page_take_bounded_memory_and_a_prompt_one_is_served(
        start_exporter, cleanup, tmp_path):
    exporter = start_exporter(f"--path.procfs={crowd.write_procfs(tmp_path / 'proc')}")
    wait_for(lambda: len(exporter.get("/metrics")) > 6e6, "the page to reach its size")
    address = urllib.parse.urlsplit(exporter.url)
    page = exporter.get("/metrics")
    peak_before = crowd.peak_resident_bytes(exporter.pid)
    readers = []

    def shows_new_snapshot(before):
        for reader in readers:  # enough to escape the timeout
            reader.recv(50_000)
        assert exporter.get("/-/healthy") == "OK\n"
        now = exporter.get("/metrics")
        assert "\njvmpulse_snapshot_age_seconds " in now[-1000:]
        return now[:-1000] != before[:-1000] and now

    for _ in range(16):  # each has a snapshot's page to itself
        page = wait_for(lambda: shows_new_snapshot(page), "a new snapshot")
        readers.append(cleanup(socket.create_connection((address.hostname, address.port), timeout=30)))
        readers[-1].sendall(SCRAPE + b"\r\n")
    assert max(unsent_bytes(address.port)) < 2**20
    assert crowd.peak_resident_bytes(exporter.pid) - peak_before < 32 * 2**20 + 4 * len(page)


@pytest.mark.parametrize("request_bytes, status", [
    (b"GET /metrics?" + b"a" * 2040 + b" HTTP/1.1\r\nHost: test\r\n\r\n", 200),
    (b"GET /metrics?" + b"a" * 2041 + b" HTTP/1.1\r\nHost: test\r\n\r\n", 414),
    (b"GET /" + b"a" * 2**20 + b" HTTP/1.1\r\nHost: test\r\n\r\n", 400),
    (SCRAPE + b"X-Long: " + b"a" * 16000 + b"\r\n\r\n", 200),
    (SCRAPE + b"X-Long: " + b"a" * 16384 + b"\r\n\r\n", 400),
    (SCRAPE + b"Content-Length: 1000000000\r\n\r\n", 413),
    (SCRAPE + b"Transfer-Encoding: chunked\r\n\r\n", 413),
    (b"POST /metrics HTTP/1.1\r\nHost: test\r\nContent-Length: 1000000000\r\n\r\n", 405),
], ids=["longest url", "long url", "huge url", "longest header", "long header", "body", "chunks", "post"])
def test_a_request_past_a_limit_is_refused_at_once(exporter, connect, request_bytes, status):
    assert connect(request_bytes).recv(12).endswith(b" %d" % status)
    assert exporter.get("/-/healthy") == "OK\n"
