"""The dashboards against Grafana's own schema, which Grafana publishes as the types of @grafana/schema."""
import copy
import json

import jsonschema
import pytest

from dashboards import DASHBOARDS, panels_of
from tools import ROOT, run

PACKAGES = ["@grafana/schema@13.2.3", "ts-json-schema-generator@2.4.0"]
WORK = ROOT / "build/deploy/grafana"
TYPES = "./node_modules/@grafana/schema/dist/types"
PANEL_TYPES = sorted({panel["type"] for dashboard in DASHBOARDS for panel in panels_of(dashboard)})
# Grafana keeps the field options of these apart from the panel's.
COMMON_FIELD_OPTIONS = {"table": "TableFieldOptions"}


def type_of_panel(kind):
    module = f"{TYPES}/raw/composable/{kind}/panelcfg/x/types.gen"
    has_own = " FieldConfig " in (WORK / f"{module}.d.ts").read_text()
    custom = f"{kind}.FieldConfig" if has_own else COMMON_FIELD_OPTIONS.get(kind, "{}")
    return (f"import * as {kind} from '{module}';",
            f"{kind}: {{options: {kind}.Options, custom: {custom}}};")


@pytest.fixture(scope="module")
def schema():
    WORK.mkdir(parents=True, exist_ok=True)
    run("npm", "install", "--prefix", WORK, "--ignore-scripts", "--no-audit", "--no-fund", *PACKAGES)
    imports, panels = zip(*map(type_of_panel, PANEL_TYPES))
    (WORK / "all.ts").write_text("\n".join([
        f"import {{Dashboard, Panel, RowPanel}} from '{TYPES}/raw/dashboard/x/types.gen';",
        f"import {{{', '.join(COMMON_FIELD_OPTIONS.values())}}} from '{TYPES}/common/common.gen';", *imports,
        "export interface All { dashboard: Dashboard; panel: Panel; row: RowPanel;", *panels, "}"]))
    return json.loads(run("node_modules/.bin/ts-json-schema-generator", "--path=all.ts", "--type=All",
                          "--no-top-ref", "--no-type-check", "--expose=none", cwd=WORK))


def faults(schema, part, value, may_leave_out=False):
    validator = jsonschema.Draft7Validator({**part, "definitions": schema.get("definitions", {})})
    return [f"{'/'.join(map(str, error.path))}: {error.message}" for error in validator.iter_errors(value)
            if not (may_leave_out and error.validator == "required")]


def faults_of(schema, dashboard):
    parts = schema["properties"]
    found = faults(schema, parts["dashboard"], {**dashboard, "panels": []})
    for panel in dashboard["panels"]:
        own = faults(schema, parts["row" if panel["type"] == "row" else "panel"], panel)
        if panel["type"] != "row":
            # Grafana fills in the options that a panel leaves out.
            plugin, fields = parts[panel["type"]]["properties"], panel["fieldConfig"]
            own += faults(schema, plugin["options"], panel.get("options", {}), may_leave_out=True)
            customs = [fields["defaults"].get("custom", {})] + [
                {each["id"].removeprefix("custom."): each["value"]} for override in fields["overrides"]
                for each in override["properties"] if each["id"].startswith("custom.")]
            for custom in customs:
                own += faults(schema, plugin["custom"], custom, may_leave_out=True)
        found += [f"{panel['title']}: {fault}" for fault in own]
    return found


@pytest.mark.parametrize("dashboard", DASHBOARDS, ids=lambda dashboard: dashboard["uid"])
def test_the_dashboard_fits_grafanas_schema(schema, dashboard):
    found = faults_of(schema, dashboard)
    assert not found, "\n".join(found)


@pytest.mark.parametrize("damage", [
    {"gridPos": {"x": 0}}, {"titel": "CPU"}, {"options": {"legend": {"placement": "middle"}}},
    {"fieldConfig": {"defaults": {"custom": {"drawStyle": "curve"}}, "overrides": []}}])
def test_the_schema_refuses_a_damaged_panel(schema, damage):
    dashboard = copy.deepcopy(DASHBOARDS[0])
    next(panel for panel in dashboard["panels"] if panel["type"] == "timeseries").update(damage)
    assert faults_of(schema, dashboard)
