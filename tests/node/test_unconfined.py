"""The advice that `check` gives under AppArmor, followed to the letter; and drop-in names of all it opens."""
import re

import pytest

from jvm import View, matchers
from node import soon


@pytest.fixture(scope="module")
def daemonset(node, jvms):
    notes = node.client("helm", "get", "notes", "jvmpulse", "-n", "jvmpulse").replace("\\\n", "")
    advice = node.client(*re.search(r"kubectl .* exec .*", notes)[0].split(), "--duration=2s")
    assert "(apparmor_forbids)" in advice and "SYS_PTRACE" not in advice
    [setting] = set(re.findall(r"--set\s+(\S+)", advice))
    # Without the node's cgroups, each limit must be found through the JVM's own mounts.
    return node.set_daemonset("--set", setting, "--set=daemonset.cgroups=false",
                              "--set=extraArgs={--collector.micrometer}")


@pytest.mark.parametrize("place, cores", [("privileged", 0.6), ("of_node", 0.4)])
def test_it_opens_the_jvm(node, jvms, daemonset, place, cores):
    view = View(node, daemonset, getattr(jvms, place))
    view.comes_to(cores, "process_cpu_entitlement_cores")
    view.has_reason("hsperfdata", "none")
    assert view.total("heap_used_bytes") > 0


def test_drop_in_names_have_each_jvms_own_instance_application_namespace_and_pod(node, jvms, daemonset):
    """Dashboards made for Micrometer sum by these labels."""
    instances = set()
    for jvm in (jvms.plain, jvms.with_sidecar, jvms.privileged, jvms.of_node):
        view = View(node, daemonset, jvm)
        [(labels, _)] = soon(lambda: node.query(f"jvm_threads_live_threads{{{matchers(view.scope)}}}"))
        assert labels["application"] == jvm.names["service"]
        for name in ("namespace", "pod", "container"):
            assert labels.get(name) == jvm.names.get(name)
        summed = f'sum(jvm_threads_live_threads{{instance="{labels["instance"]}"}})'
        soon(lambda: [count for _, count in node.query(summed)] == [view.total("java_threads")])
        instances.add(labels["instance"])
    assert len(instances) == 4
