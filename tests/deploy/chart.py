"""Renders the Helm chart and the Kustomize component."""
import json
import os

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


def with_component(folder, workloads):
    """The workloads as the component leaves them, in the same order."""
    (folder / "workloads.yaml").write_text(yaml.safe_dump_all(workloads))
    component = os.path.relpath(ROOT / "deploy/kustomize", folder)
    (folder / "kustomization.yaml").write_text(
        json.dumps({"resources": ["workloads.yaml"], "components": [component]}))
    built = {each["metadata"]["name"]: each for each in yaml.safe_load_all(run("kustomize", "build", folder))}
    return [built[each["metadata"]["name"]] for each in workloads]
