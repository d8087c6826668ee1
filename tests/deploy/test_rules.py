"""What can be checked of the rules and dashboards without a running exporter."""
import json
import re

import pytest
import yaml

from dashboards import DASHBOARDS, RULE_FILE, RULES, panels_of
from harness import BINARY
from tools import ROOT, run

CASES = ROOT / "tests/deploy/rules"
ALERTS = {rule["alert"] for rule in RULES if "alert" in rule}


def test_promtool_accepts_the_rules_and_their_cases():
    run("promtool", "check", "rules", "--lint-fatal", RULE_FILE)
    run("promtool", "test", "rules", *CASES.glob("*.yml"))


def test_each_alert_has_a_case_that_fires_and_a_runbook_entry():
    tests = [test for file in CASES.glob("*.yml") for test in yaml.safe_load(file.read_text())["tests"]]
    cases = [case for test in tests for case in test.get("alert_rule_test", [])]
    assert {case["alertname"] for case in cases if case.get("exp_alerts")} == ALERTS
    assert set(re.findall(r"^## (\w+)", (ROOT / "docs/runbook.md").read_text(), re.MULTILINE)) == ALERTS


def test_each_alert_links_to_the_status_page():
    links = [rule["annotations"]["incident_url"] for rule in RULES if "alert" in rule]
    assert all(link.startswith("http://{{ $labels.instance }}/") for link in links)


@pytest.mark.parametrize("dashboard", DASHBOARDS, ids=lambda dashboard: dashboard["uid"])
def test_each_panel_has_a_description_a_unit_and_the_chosen_data_source(dashboard):
    for panel in panels_of(dashboard):
        assert panel["description"] and panel["fieldConfig"]["defaults"]["unit"], panel["title"]
        assert panel["datasource"]["uid"] == "${datasource}", panel["title"]


def test_every_metric_that_is_named_is_declared():
    """A misspelt name in an alert, or behind an `or`, would only be empty, and so go unnoticed."""
    text = json.dumps(DASHBOARDS) + RULE_FILE.read_text() + (ROOT / "docs/runbook.md").read_text()
    named = set(re.findall(r"(?<!:)\b(jvmpulse_\w+?)(?:_bucket|_sum|_count)?\b", text))
    declared = set(re.findall(r"^\| `(jvmpulse_\w+)` ", run(BINARY, "metrics"), re.MULTILINE))
    assert named and declared and not named - declared
