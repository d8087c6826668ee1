"""Every Helm value of the last release is still taken, and changes what the chart renders."""

import copy
import functools
import json
import shutil
import subprocess

import pytest
import yaml

from harness import ROOT
from surface import RELEASED

pytestmark = pytest.mark.skipif(not shutil.which("helm"), reason="needs helm; ./dev test deploy installs it")

DEFAULTS = yaml.safe_load((RELEASED / "values.yaml").read_text())
FREE_FORM = ("resources", "securityContext", "nodeSelector", "labels")
EXTRAS = {name: {"enabled": True} for name in ("podMonitor", "prometheusRule", "dashboards", "networkPolicy")}
DAEMONSET = {**EXTRAS, "web": {"tlsSecret": "tls"}}
SIDECAR = {**DAEMONSET, "mode": "sidecar", "app": {"image": "shop:1"}, "gcLog": {"enabled": True}}
SPECIAL_VALUES = {
    "mode": "none", "image.pullPolicy": "Never", "web.minVersion": "TLS13", "podMonitor.interval": "7s",
    "web.basicAuthUsers": {"alice": "$2y$10$" + "a" * 53}, "app.ports": [{"containerPort": 8080}],
    "extraArgs": ["-a"], "app.command": ["a"], "app.args": ["a"], "sidecar.podClass": "Guaranteed",
}


def leaves(values, path=()):
    for key, value in values.items():
        if isinstance(value, dict) and value and key not in FREE_FORM:
            yield from leaves(value, (*path, key))
        else:
            yield ".".join((*path, key)), value


def other_than(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 1
    return {str: "other", list: [{"name": "other"}], dict: {"other": "other"}}[type(value)]


def with_value(values, path, value):
    values = copy.deepcopy(values)
    *parents, key = path.split(".")
    functools.reduce(lambda section, name: section.setdefault(name, {}), parents, values)[key] = value
    return values


def merged(defaults, values):
    return {**defaults, **{key: merged(defaults.get(key, {}), value) if isinstance(value, dict) else value
                           for key, value in values.items()}}


@functools.cache
def run_helm(values):
    command = ["helm", "template", "test", ROOT / "helm/jvmpulse", "-f", "-"]
    done = subprocess.run(command, input=values, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def render(values):
    """The objects that the chart makes from the released values.yaml and these values."""
    return run_helm(json.dumps(merged(DEFAULTS, values), sort_keys=True))


@pytest.mark.parametrize("path, default", list(leaves(DEFAULTS)), ids=dict(leaves(DEFAULTS)))
def test_a_value_changes_what_is_rendered(path, default):
    base = SIDECAR if path.startswith(("sidecar.", "app.", "gcLog.")) else DAEMONSET
    if path == "mode":
        base = {}
    first = "shop:1" if path == "app.image" else default
    second = SPECIAL_VALUES.get(path) or other_than(default)
    assert render(with_value(base, path, first)) != render(with_value(base, path, second))
