"""A steady JVM is mostly only probed, and nothing is lost by that."""
import json
import os
import signal

import pytest

from harness import Exporter, Jvm, wait_for

LONGEST_AGE_OF_A_SCRAPE = 2


def age_of(page):
    return page.value("snapshot_age_seconds")


def wait_for_rest(exporter):
    wait_for(lambda: age_of(exporter.peek()) > LONGEST_AGE_OF_A_SCRAPE, "a rest")


@pytest.fixture
def watched(classes, tmp_path):
    with (Jvm(classes, "pool=idle:5:0", "garbage=8", options=["-XX:+UseSerialGC", "-Xmn8m"]) as jvm,
          Exporter(tmp_path / "log", f"--target.pid={jvm.pid}") as exporter):
        wait_for_rest(exporter)
        yield jvm, exporter


@pytest.mark.quiet
def test_a_client_that_nobody_expected_gets_a_new_sample_with_every_pause(watched):
    jvm, exporter = watched
    assert age_of(exporter.scrape()) <= LONGEST_AGE_OF_A_SCRAPE
    wait_for_rest(exporter)
    assert json.loads(exporter.get("/api/v1/status"))["age_seconds"] <= LONGEST_AGE_OF_A_SCRAPE

    collections = sum(jvm.rest()["collections"].values())
    assert collections > 0
    wait_for(lambda: exporter.peek().value("gc_pause_seconds_count") == collections, "every pause")


@pytest.mark.quiet
def test_a_stop_and_an_exit_are_found_with_nobody_scraping(watched):
    jvm, exporter = watched
    os.kill(jvm.pid, signal.SIGSTOP)
    exporter.wait_for_log("frozen")
    os.kill(jvm.pid, signal.SIGKILL)
    exporter.wait_for_log("ended after")
