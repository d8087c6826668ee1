"""The switch for sampling running threads: in the chart, the Kustomize component and the unit."""
import os
import re
import shutil

import pytest

from chart import SIDECAR, pod_spec, render, with_component
from tools import ROOT, run

TRACING = ["SYS_PTRACE", "DAC_READ_SEARCH"]
ENABLED = {"profiling": {"enabled": True}}


def added_to(container):
    return container["securityContext"]["capabilities"].get("add", [])


@pytest.mark.parametrize("values, expected", [
    ({}, TRACING),
    ({"profiling": None}, TRACING),
    ({"profiling": {"capability": "SYS_ADMIN"}}, TRACING),
    (ENABLED, [*TRACING, "PERFMON"]),
    ({"profiling": {"enabled": True, "capability": "SYS_ADMIN"}}, [*TRACING, "SYS_ADMIN"]),
    ({**ENABLED, "daemonset": {"securityContext": {"capabilities": {"add": ["PERFMON"]}}}}, ["PERFMON"]),
    ({**ENABLED, "daemonset": {"securityContext": {"capabilities": None}}}, ["PERFMON"])])
def test_the_daemonset_gets_one_more_capability_only_if_asked(values, expected):
    [container] = pod_spec("DaemonSet", values)["containers"]
    assert added_to(container) == expected
    assert container["securityContext"]["seccompProfile"] == {"type": "RuntimeDefault"}


@pytest.mark.parametrize("values, expected", [
    ({}, []), ({"readMemory": True}, TRACING), (ENABLED, [*TRACING, "PERFMON"])])
def test_so_does_the_sidecar_and_the_jvm_gets_none(values, expected):
    pod = pod_spec("Deployment", {**SIDECAR, **values})
    [sidecar], [app] = pod["initContainers"], pod["containers"]
    assert added_to(sidecar) == expected
    assert sidecar["securityContext"]["runAsNonRoot"] == (not expected)
    assert not added_to(app)


def test_no_other_capability_is_accepted():
    with pytest.raises(AssertionError, match="capability"):
        render({"profiling": {"enabled": True, "capability": "ALL"}})


def test_the_kustomize_label_gives_what_the_chart_gives(tmp_path):
    def workload(name, **labels):
        labels = {f"jvmpulse/{key}": value for key, value in labels.items()}
        return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name, "labels": labels},
                "spec": {"template": {"spec": {"containers": [{"name": "app", "image": "shop:1"}]}}}}

    built = with_component(
        tmp_path, [workload("plain", sidecar="true"), workload("profiled", sidecar="true", profiling="true")])
    for each, values in zip(built, [SIDECAR, {**SIDECAR, **ENABLED}], strict=True):
        [sidecar] = each["spec"]["template"]["spec"]["initContainers"]
        [of_chart] = pod_spec("Deployment", values)["initContainers"]
        assert sidecar["securityContext"] == of_chart["securityContext"]


@pytest.mark.parametrize("has_drop_in", [False, True])
def test_the_unit_reads_memory_and_samples_only_with_its_drop_in(tmp_path, has_drop_in):
    unit = tmp_path / "jvmpulse.service"
    text = (ROOT / "deploy/systemd/jvmpulse.service").read_text()
    unit.write_text(text.replace("/usr/bin/jvmpulse", "/bin/true").replace("/bin/kill", "/bin/true"))
    if has_drop_in:
        (tmp_path / "jvmpulse.service.d").mkdir()
        shutil.copy(ROOT / "deploy/systemd/profiling.conf", tmp_path / "jvmpulse.service.d")
    dump = run("systemd-analyze", "verify", "--recursive-errors=no", unit,
               env={**os.environ, "SYSTEMD_LOG_LEVEL": "debug"})
    settings = dict(re.findall(r"^\s+(\w+): (.*)", dump, re.MULTILINE))
    calls = set(settings["SystemCallFilter"].split())
    assert "process_vm_readv" in calls and not calls & {"process_vm_writev", "ptrace"}
    assert ("perf_event_open" in calls) == has_drop_in
    for capabilities in ("AmbientCapabilities", "CapabilityBoundingSet"):
        assert set(settings[capabilities].split()) == {
            "cap_sys_ptrace", "cap_dac_read_search", *(["cap_perfmon"] if has_drop_in else [])}
