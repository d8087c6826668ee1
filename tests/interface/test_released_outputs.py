"""The metrics, routes and JSON fields of the last release are all still given."""

import contextlib
from urllib.request import Request

import pytest

import surface
from harness import LOOPBACK, wait_for
from surface import released


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield surface.Scene(tmp_path_factory.mktemp("scene"), stack.enter_context)


def never_seen(wanted, look):
    missing = set(wanted)
    with contextlib.suppress(TimeoutError):
        wait_for(lambda: missing.difference_update(look()) or not missing, "all of them")
    return sorted(missing)


def test_every_metric_is_declared_with_its_type_and_labels():
    assert not sorted(released("declared_metrics") - surface.declared_metrics())


def test_a_live_jvm_gives_its_metrics_and_none_in_another_shape(scene):
    assert not never_seen(released("served_metrics"), scene.metrics)
    names = {line.split()[0] for line in released("declared_metrics")}
    assert {line for line in scene.metrics() if line.split()[0] in names} <= released("declared_metrics")


def test_the_status_has_every_field_with_its_type(scene):
    assert not never_seen(released("status_fields"), scene.status_fields)


@pytest.mark.parametrize("route, content_type", [
    ("/", "text/html"), ("/-/healthy", "text/plain"), ("/-/ready", "text/plain"),
    ("/api/v1/status", "application/json"), ("/metrics", "text/plain; version=0.0.4")])
def test_a_route_answers_get_and_head(scene, route, content_type):
    for method in ("GET", "HEAD"):
        with LOOPBACK.open(Request(scene.exporter.url + route, method=method)) as response:
            assert response.headers["Content-Type"].startswith(content_type)


def test_replay_gives_its_metrics_and_fields():
    assert not sorted(released("replayed_metrics") - surface.replayed_metrics())
    assert not sorted(released("replayed_fields") - surface.replayed_fields())
    assert not sorted(released("summary_fields") - surface.summary_fields())


@pytest.mark.parametrize("output, sign", [("text", "pause"), ("html", "<html")])
def test_replay_has_its_other_formats(output, sign):
    assert sign in surface.output_of("replay", f"--format={output}", surface.GC_LOG).lower()
