"""Rules and panels where a JVM has two series of each metric, and where scrapes are a minute apart."""
import json
import re
import string

import pytest
import yaml

from dashboards import DASHBOARDS, RULE_FILE, RULES, panels_of
from harness import fetch
from servers import ConfiguredPrometheus, serving
from tools import ROOT, eventually, run

# Grafana makes $__rate_interval at least four scrapes long.
VARIABLES = {"job": "jvm", "instance": "node", "target": "shop", "namespace": "sales", "service": "shop",
             "__rate_interval": "4m", "__range": "1h"}


def check_with_promtool(folder, tests, rule_files=()):
    (folder / "cases.yml").write_text(json.dumps({"rule_files": list(map(str, rule_files)), "tests": tests}))
    run("promtool", "test", "rules", folder / "cases.yml")


def page_of_node(shop_pod):
    return f"""jvmpulse_target_service_info{{target="shop",service="shop",pod="{shop_pod}"}} 1
jvmpulse_target_service_info{{target="till",service="till",pod="till-1"}} 1
jvmpulse_finding_info{{target="shop",finding="frozen",severity="critical"}} 1
jvmpulse_finding_info{{target="till",finding="deadlock",severity="critical"}} 1
"""


def pods_in_view_once_both_alert(prometheus, shop_pod):
    def both_alert():
        groups = json.loads(fetch(f"{prometheus.url}/api/v1/rules"))["data"]["groups"]
        rules = [rule for group in groups for rule in group["rules"]]
        assert not [(rule["name"], rule.get("lastError")) for rule in rules if rule["health"] != "ok"]
        alerts = {(rule["name"], alert["labels"]["pod"])
                  for rule in rules for alert in rule.get("alerts", [])}
        assert {("JvmFrozen", shop_pod), ("JvmDeadlock", "till-1")} <= alerts
        return {labels["pod"] for labels, _ in prometheus.query("jvmpulse_target_service_info")}
    return eventually(both_alert, seconds=120)  # after five minutes the old series would be gone anyway


def test_alerts_go_on_when_a_pod_is_replaced_while_prometheus_restarts(tmp_path):
    pages = {}
    with serving(pages) as address:
        jobs = [{"job_name": "jvmpulse", "honor_labels": True, "static_configs": [{"targets": [address]}]}]
        # If the last scrape before a stop fails, the old pod leaves the view, and the next one must serve.
        for pod in (f"shop-{number}" for number in range(6)):
            pages["/metrics"] = page_of_node(pod)
            with ConfiguredPrometheus(tmp_path, jobs, [RULE_FILE]) as prometheus:
                if {pod, "till-1"} < pods_in_view_once_both_alert(prometheus, pod):
                    return
                prometheus.stop()
    pytest.fail("no restart left an old pod in view")


def with_twin(series):
    """The same series again, as from another pod. Not those that locate a JVM: neither would be the newer."""
    name, _, labels = series["series"].partition("{")
    if name in ("jvmpulse_target_service_info", "jvmpulse_collector_state"):
        return [series]
    others = re.findall(r'(\w+)(="[^"]*")', labels)
    labels = "".join(f"{label}{value}, " for label, value in others if label != "pod")
    return [series, {**series, "series": f'{name}{{{labels}pod="twin"}}'}]


def firing_of(case):
    targets = {alert["exp_labels"].get("target", "") for alert in case.get("exp_alerts") or []}
    return {"expr": f'group by (target) (ALERTS{{alertname="{case["alertname"]}", alertstate="firing"}})',
            "eval_time": case["eval_time"],
            "exp_samples": [{"labels": f'{{target="{target}"}}' if target else "{}", "value": 1}
                            for target in targets]}


def test_each_alerts_cases_hold_with_every_series_twice(tmp_path):
    tests = [test for file in ROOT.glob("tests/deploy/rules/*.yml")
             for test in yaml.load(file.read_text(), yaml.BaseLoader)["tests"]  # 0x30 is no number
             if any(case.get("exp_alerts") for case in test.get("alert_rule_test", []))]
    check_with_promtool(tmp_path, rule_files=[RULE_FILE], tests=[
        {"name": test["name"], "interval": test["interval"],
         "input_series": [each for series in test["input_series"] for each in with_twin(series)],
         "promql_expr_test": [firing_of(case) for case in test["alert_rule_test"]]} for test in tests])


def test_no_rule_joins_a_location_that_may_be_an_old_one():
    """promtool cannot leave a recorded series in view, as a restart does."""
    joins = re.findall(r"group_left \(service[^)]*\)\s*(.*)", "\n".join(rule["expr"] for rule in RULES))
    assert set(joins) == {"topk by (job, instance, target) (1, timestamp(target:jvmpulse_location:info)) ^ 0"}


def series_for(query):
    """What the query selects, of a pod that went unnoticed at minute 9 and of the one that followed it."""
    series = {}
    for name, matchers in re.findall(r"([\w:]+)\{([^}]*)\}", query):
        labels = {"job": "jvm", "instance": "node", "target": "shop",
                  **dict(re.findall(r'(\w+)=~?"([^"|]*)', matchers))}
        start = name + "{" + "".join(f'{label}="{value}", ' for label, value in sorted(labels.items()))
        series[start + 'pod="old"}'] = "1x9" if name.endswith("info") else "1+60x9"
        series[start + 'pod="new"}'] = "_x10 1x2" if name.endswith("info") else "_x10 1+60x2"
    return [{"series": each, "values": values} for each, values in series.items()]


@pytest.mark.parametrize("dashboard", DASHBOARDS, ids=lambda dashboard: dashboard["uid"])
def test_each_panel_has_data_and_names_the_new_pod(dashboard, tmp_path):
    tests = []
    for panel in panels_of(dashboard):
        for target in panel["targets"]:
            query = string.Template(target["expr"]).substitute(VARIABLES)
            checks = {f"group({query})": [{"labels": "{}", "value": 1}]}
            if "jvmpulse_location" in query:
                checks[f'({query}) and on (pod, target) {{pod="old", target="shop"}}'] = []
            tests.append({"name": panel["title"], "interval": "1m", "input_series": series_for(query),
                          "promql_expr_test": [{"expr": check, "eval_time": "12m30s", "exp_samples": samples}
                                               for check, samples in checks.items()]})
    check_with_promtool(tmp_path, tests)
