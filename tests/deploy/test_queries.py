"""Every rule, variable and panel query, on a real Prometheus that scrapes the demo's sidecar."""
import json
import re
import string

import pytest

from dashboards import DASHBOARDS, RULE_FILE, RULES, panels_of
from harness import Prometheus, fetch
from tools import eventually

EMPTY_WHILE_HEALTHY = {"Findings", "What cannot be read", "Heap runs out in"}  # as docs/dashboards.md lists


@pytest.fixture(scope="module")
def prometheus(node):
    return node.cleanup(Prometheus(node.folder, node.add_sidecar(), rule_files=[RULE_FILE]))


def queries_of(dashboard):
    return [(panel["title"], target["expr"]) for panel in panels_of(dashboard) for target in panel["targets"]]


def filled(expression, variables):
    return string.Template(expression).substitute(variables, __rate_interval="1m")


def first_choices(prometheus, dashboard):
    """The variables as Grafana sets them when the dashboard opens."""
    chosen = {}
    for variable in dashboard["templating"]["list"]:
        if variable["type"] == "query":
            selector, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            [(labels, _)] = eventually(lambda: prometheus.query(filled(selector, chosen)))
            chosen[variable["name"]] = variable.get("allValue", labels[label])
    return chosen


@pytest.mark.parametrize("dashboard", DASHBOARDS, ids=lambda dashboard: dashboard["uid"])
@pytest.mark.timeout(400)
def test_every_panel_query_returns_data(prometheus, dashboard):
    variables = first_choices(prometheus, dashboard)

    def all_have_data():
        empty = [(title, query) for title, query in queries_of(dashboard)
                 if not prometheus.query(filled(query, variables))]
        assert not [(title, query) for title, query in empty if title not in EMPTY_WHILE_HEALTHY]
        return True
    eventually(all_have_data, seconds=240, pause=3)


def test_every_rule_runs_and_every_recording_rule_yields_a_series(prometheus):
    for rule in RULES:
        if "record" in rule:
            [(labels, _)] = eventually(lambda: prometheus.query(rule["record"]))
            assert labels["target"] == "Workload"
    groups = json.loads(fetch(f"{prometheus.url}/api/v1/rules"))["data"]["groups"]
    assert [rule["health"] for group in groups for rule in group["rules"]] == ["ok"] * len(RULES)
