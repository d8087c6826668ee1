"""The command line, the routes, reloads and shutdown."""

import gzip
import http.client
import json
import os
import signal
import subprocess
import urllib.parse
from concurrent.futures import ThreadPoolExecutor

import pytest

import crowd
from harness import BINARY, ROOT, wait_for

NO_TARGET = "--target.match=^no such process$"


def run(*arguments, prefix=()):
    return subprocess.run([*prefix, BINARY, *map(str, arguments)], text=True, capture_output=True, timeout=60)


def reload(exporter, path, text):
    path.write_text(text)
    exporter.process.send_signal(signal.SIGHUP)


def test_the_golden_page_passes_promtool():
    with open(ROOT / "tests" / "data" / "golden_page.prom") as page:
        subprocess.run(["promtool", "check", "metrics"], stdin=page, check=True)


def test_the_metrics_reference_is_current():
    assert run("metrics").stdout == (ROOT / "docs" / "metrics.md").read_text(), \
        "run: jvmpulse metrics > docs/metrics.md"


def test_without_a_target_it_is_ready_and_says_what_it_waits_for(start_exporter):
    exporter = start_exporter(NO_TARGET, "--log.format=json", "--no-collector.exporter")
    exporter.wait_for_log("waiting for a process that matches")
    page = exporter.scrape()
    assert page.value("machine_cpus") >= 1
    assert page.value("build_info") is None
    assert exporter.get("/-/ready") == exporter.get("/-/healthy") == "OK\n"
    assert exporter.stop() == 0
    assert {json.loads(line)["level"] for line in exporter.log().splitlines()} == {"info"}


def test_a_client_that_would_keep_its_connection_gets_several_gzipped_scrapes(start_exporter):
    exporter = start_exporter(NO_TARGET, "--web.telemetry-path=/pulse")
    connection = http.client.HTTPConnection(urllib.parse.urlsplit(exporter.url).netloc)
    for _ in range(2):
        connection.request("GET", "/pulse", headers={"Accept-Encoding": "gzip"})
        response = connection.getresponse()
        assert response.getheader("Content-Type") == "text/plain; version=0.0.4; charset=utf-8"
        assert b"jvmpulse_snapshot_age_seconds" in gzip.decompress(response.read())


@pytest.mark.quiet  # all must begin before the server gives up on the first, and they starve other tests
def test_a_full_node_under_48_scrapes_at_once_stays_below_128_mb(start_exporter, tmp_path):
    exporter = start_exporter(f"--path.procfs={crowd.write_procfs(tmp_path / 'proc')}")
    wait_for(lambda: crowd.is_read(exporter), "the JVMs")
    assert min(crowd.scrape_at_once(exporter.url + "/metrics", 48, {})) > 2e6
    for route in ("/metrics", "/api/v1/status"):
        assert all(crowd.scrape_at_once(exporter.url + route, 48, {"Accept-Encoding": "gzip"}))
    assert crowd.peak_resident_bytes(exporter.pid) < 128e6


def test_a_busy_port_gets_a_plain_message(start_exporter, tmp_path):
    address = urllib.parse.urlsplit(start_exporter(NO_TARGET).url).netloc
    result = run(f"--web.listen-address={address}", NO_TARGET, f"--storage.path={tmp_path}")
    assert result.returncode == 1
    assert address in result.stderr and "in use" in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize("argument, message", [
    ("--sample.intervall=1s", "--sample.intervall; the nearest valid one is --sample.interval"),
    ("repaly", "the nearest valid one is replay"),
    ("--sample.interval=0s", "--sample.interval: expected a time from 10ms to 5m"),
    ("--config.file=/nowhere/a.yml", "/nowhere/a.yml: No such file or directory"),
])
def test_a_mistake_stops_the_start(argument, message):
    result = run("--web.listen-address=127.0.0.1:0", argument)
    assert result.returncode == 2 and message in result.stderr


@pytest.mark.parametrize("text, message", [
    ("#" * (1 << 20), "larger than the limit of 256 KiB"),
    ("gc-log: " + "[" * 100_000, "nested deeper than 32 levels"),
    ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)), "expand"),
    ("gc-log: [" + "a," * 100_000 + "]", "more than 256 entries"),
], ids=["huge", "deep", "aliases", "wide"])
def test_an_outsize_configuration_is_refused_within_256_mb(tmp_path, text, message):
    (tmp_path / "a.yml").write_text(text)
    result = run("check", f"--config.file={tmp_path}/a.yml", prefix=["prlimit", f"--as={256 << 20}"])
    assert result.returncode == 2 and message in result.stderr


def test_a_reload_keeps_history_and_a_bad_file_keeps_the_old_configuration(start_exporter, tmp_path):
    path = tmp_path / "jvmpulse.yml"
    path.write_text("sample.interval: 100ms")
    exporter = start_exporter(f"--config.file={path}", f"--target.pid={os.getpid()}")
    exporter.wait_for(lambda page: page.series("process_cpu_forecast_cores"), "a forecast")

    reload(exporter, path, "sample.interval: 100ms\nentitlement.cores: 7")
    page = exporter.wait_for(lambda page: page.value("process_cpu_entitlement_cores") == 7, "the override")
    assert page.series("process_cpu_forecast_cores") and page.value("config_last_reload_successful") == 1

    reload(exporter, path, "\nentitlement.coers: 3")
    exporter.wait_for_log("jvmpulse.yml:2: entitlement.coers: unknown key; .*'entitlement.cores'")
    page = exporter.scrape()
    assert page.value("config_last_reload_successful") == 0
    assert page.value("process_cpu_entitlement_cores") == 7


def test_sampling_scraping_and_reloading_together(start_jvm, start_exporter, tmp_path):
    """scripts/test-sanitized also runs this one, on a binary built with ThreadSanitizer."""
    path = tmp_path / "jvmpulse.yml"
    path.write_text("")
    jvm = start_jvm("garbage=100", "churn=20", options=[f"-Xlog:gc*,gc+phases=debug:file={tmp_path}/gc.log"])
    exporter = start_exporter(f"--config.file={path}", f"--target.pid={jvm.pid}", "--sample.interval=10ms")
    exporter.wait_for(lambda page: page.series("target_info", target="Workload"), "the JVM")
    routes = ["/metrics", "/api/v1/status", "/api/v1/status?target=Workload", "/"]
    with ThreadPoolExecutor(4) as scrapers:
        for cores in range(1, 21):
            pages = scrapers.map(exporter.get, routes)
            reload(exporter, path, f"entitlement.cores: {cores}\ncollector.threads: {cores % 2 == 0}")
            exporter.wait_for(lambda page: page.value("process_cpu_entitlement_cores") == cores, "the reload")
            assert all(pages)
    assert exporter.stop() == 0, exporter.log()
