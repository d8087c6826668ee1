"""Renders the Helm chart."""
import json

import yaml

from tools import ROOT, run

CHART = ROOT / "helm/jvmpulse"
SIDECAR = {"mode": "sidecar", "app": {"image": "shop:1"}}


def render(values, *flags):
    text = run("helm", "template", "test", CHART, "-f", "-", *flags, input=json.dumps(values))
    return [document for document in yaml.safe_load_all(text) if document]


def only(kind, documents):
    [document] = [each for each in documents if each["kind"] == kind]
    return document


def pod_spec(kind, values):
    return only(kind, render(values))["spec"]["template"]["spec"]
