"""The chart's profiling.enabled in both modes, on a node where Yama is at scope 0."""
import pytest

from code_checks import (check_dump, check_memory_is_read, check_profile_has_the_busy_method,
                         check_profile_lacks_stacks)
from guest import sysctl
from jvm import View, jvm_of_pod

both_modes = pytest.mark.parametrize("mode", ["daemonset", "sidecar"])
APP = {"resources": {"limits": {"cpu": "300m", "memory": "128Mi"}}}
SIDECARS = {"sidecar": ("sampled", "free", {"profiling": {"enabled": True}, "app": APP}),
            "restricted": ("meek", "strict", {})}


@pytest.fixture(scope="module")
def views(node, jvms):
    """Memory that is open stays open, so all three exporters start at this scope."""
    with sysctl("kernel.yama.ptrace_scope", 0):
        for release in SIDECARS.values():
            node.add_sidecar_release(*release)
        found = {"daemonset": View(node, node.set_daemonset("--set=profiling.enabled=true"), jvms.plain)}
        for mode, (release, namespace, _) in SIDECARS.items():
            jvm = jvm_of_pod(node, namespace, f"deployment/{release}")
            found[mode] = View(node, jvm.pod, jvm)
        yield found
    for release, namespace, _ in SIDECARS.values():
        node.remove_release(release, namespace)


@pytest.mark.parametrize("mode", ["daemonset", "sidecar", "restricted"])
def test_memory_is_read(views, mode):
    check_memory_is_read(views[mode])


def test_a_restricted_sidecar_gives_a_dump(views):
    check_dump(views["restricted"])


@both_modes
def test_a_profile_under_debians_sysctl_asks_for_that_alone(views, mode):
    notes = check_profile_lacks_stacks(views[mode])
    assert "kernel.perf_event_paranoid to 2" in notes and "profiling.enabled" not in notes


@both_modes
def test_a_profile_with_its_rights_has_the_busy_method(views, mode):
    with sysctl("kernel.perf_event_paranoid", 2):
        check_profile_has_the_busy_method(views[mode])
