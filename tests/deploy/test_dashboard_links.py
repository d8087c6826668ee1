"""The dashboards' layout, and their links to the status page."""
import itertools
import json
import re

import pytest

from dashboards import DASHBOARDS, panels_of

each_dashboard = pytest.mark.parametrize("dashboard", DASHBOARDS, ids=lambda dashboard: dashboard["uid"])


def links_of(part):
    return re.findall(r'"url": "([^"]*)"', json.dumps(part))


@each_dashboard
def test_no_two_panels_overlap_or_share_an_id(dashboard):
    places = [panel["gridPos"] for panel in dashboard["panels"]]
    cells = [cell for at in places for cell in
             itertools.product(range(at["x"], at["x"] + at["w"]), range(at["y"], at["y"] + at["h"]))]
    assert len(cells) == len(set(cells)) and max(x for x, _ in cells) == 23
    assert len({panel["id"] for panel in dashboard["panels"]}) == len(places)


@each_dashboard
def test_a_link_names_only_variables_and_columns_that_exist(dashboard):
    variables = {variable["name"] for variable in dashboard["templating"]["list"]}
    assert set(re.findall(r"\$\{([a-z]\w*)", " ".join(links_of(dashboard)))) <= variables
    for panel in panels_of(dashboard):
        for column in re.findall(r"__data\.fields\.(\w+)", " ".join(links_of(panel))):
            assert column in re.match(r"\w+ by \(([^)]*)\)", panel["targets"][0]["expr"])[1].split(", ")


@each_dashboard
@pytest.mark.parametrize("metric, view", [
    ("jvmpulse_finding_info", "?finding="), ("jvmpulse_thread_activities", "?view=threads"),
    ("jvmpulse_heap_holder_bytes", "?view=memory"), ("jvmpulse_process_resident_part_bytes", "?view=memory")])
def test_a_cause_is_one_click_from_its_panel(dashboard, metric, view):
    [panel] = (panel for panel in panels_of(dashboard) if metric in panel["targets"][0]["expr"])
    links = links_of(panel)
    assert links and all(view in link for link in links)
