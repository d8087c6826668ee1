"""The advice that `check` gives under AppArmor, followed to the letter."""
import re

import pytest

from jvm import View


@pytest.fixture(scope="module")
def daemonset(node, jvms):
    notes = node.client("helm", "get", "notes", "jvmpulse", "-n", "jvmpulse").replace("\\\n", "")
    advice = node.client(*re.search(r"kubectl .* exec .*", notes)[0].split(), "--duration=2s")
    assert "(apparmor_forbids)" in advice and "SYS_PTRACE" not in advice
    [setting] = set(re.findall(r"--set\s+(\S+)", advice))
    # Without the node's cgroups, each limit must be found through the JVM's own mounts.
    return node.set_daemonset("--set", setting, "--set=daemonset.cgroups=false")


@pytest.mark.parametrize("place, cores", [("privileged", 0.6), ("of_node", 0.4)])
def test_it_opens_the_jvm(node, jvms, daemonset, place, cores):
    view = View(node, daemonset, getattr(jvms, place))
    view.comes_to(cores, "process_cpu_entitlement_cores")
    view.has_reason("hsperfdata", "none")
    assert view.total("heap_used_bytes") > 0
