"""Every rule, variable and panel query, on a real Prometheus that scrapes the demo's sidecar."""
import json
import re
import string

import pytest

from dashboards import DASHBOARDS, RULE_FILE, RULES, panels_of
from harness import Prometheus, fetch
from tools import eventually

# A healthy JVM, which listens on no port and has no virtual threads, leaves the queries of these empty.
EMPTY_WHILE_HEALTHY = re.compile(
    r"jvmpulse_(finding|unchecked|collector_state|resource_exhaustion_seconds|target_exits_total|stopped_now_"
    r"|cgroup_oom_kills_total|gc_stalled_|accept_queue_|contended_lock_|thread_pool_saturation_"
    r'|virtual_thread|thread_activities\{[^}]*"idle\|running\|sleep")')


@pytest.fixture(scope="module")
def prometheus(node):
    exporter = node.add_sidecar_that_reads_memory(extraArgs=["--sizing.min-window=10s"])
    return node.cleanup(Prometheus(node.folder, exporter, rule_files=[RULE_FILE]))


def queries_of(dashboard):
    return [(panel["title"], target["expr"]) for panel in panels_of(dashboard) for target in panel["targets"]]


def filled(expression, variables):
    return string.Template(expression).substitute(variables, __rate_interval="1m", __range="1h")


def first_choices(prometheus, dashboard):
    """The variables with the one value that each offers, though Grafana starts some at All."""
    chosen = {}
    for variable in dashboard["templating"]["list"]:
        if variable["type"] == "query":
            selector, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            values = {labels.get(label) for labels, _ in prometheus.query(filled(selector, chosen))}
            assert len(values) == 1, variable["name"]
            [chosen[variable["name"]]] = values
    assert (chosen["namespace"], chosen["service"]) == ("sales", "shop")
    return chosen


@pytest.mark.parametrize("dashboard", DASHBOARDS, ids=lambda dashboard: dashboard["uid"])
def test_every_panel_query_returns_data(prometheus, dashboard):
    variables = eventually(lambda: first_choices(prometheus, dashboard))
    empty = queries_of(dashboard)

    # Not all at one moment: a scrape that is late on a busy machine empties every panel.
    def each_has_had_data():
        empty[:] = [(title, query) for title, query in empty
                    if not prometheus.query(filled(query, variables))]
        assert not [(title, query) for title, query in empty if not EMPTY_WHILE_HEALTHY.search(query)]
        return True
    eventually(each_has_had_data, seconds=400, pause=1)


def test_every_rule_runs_and_every_recording_rule_yields_a_series(prometheus):
    def jvms_in(name):
        return [(labels["target"], labels["service"]) for labels, _ in prometheus.query(name)]

    def all_are_healthy():
        groups = json.loads(fetch(f"{prometheus.url}/api/v1/rules"))["data"]["groups"]
        assert [rule["health"] for group in groups for rule in group["rules"]] == ["ok"] * len(RULES)
        return True

    for rule in RULES:
        # A healthy JVM has no findings; the alerts' cases in rules/ rest on that rule.
        if "record" in rule and rule["record"] != "target:jvmpulse_finding:info":
            eventually(lambda: jvms_in(rule["record"]) == [("Workload", "shop")])
    eventually(all_are_healthy)
