"""Reads the shipped dashboards and rules."""
import json

import yaml

from tools import ROOT

RULE_FILE = ROOT / "deploy/prometheus/jvmpulse.rules.yml"
RULES = [rule for group in yaml.safe_load(RULE_FILE.read_text())["groups"] for rule in group["rules"]]
DASHBOARDS = [json.loads(file.read_text()) for file in sorted(ROOT.glob("deploy/grafana/*.json"))]


def panels_of(dashboard):
    return [panel for panel in dashboard["panels"] if panel["type"] != "row"]
