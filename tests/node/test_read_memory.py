"""Dumps and heap traces at Yama's scope 1: the DaemonSet's defaults, and a sidecar with readMemory."""
import json

import pytest

from cgroup_checks import MEGABYTE
from code_checks import check_dump, check_memory_is_read, check_profile_lacks_stacks
from jvm import View, jvm_of_pod
from node import EXPORTER_PORT

both_modes = pytest.mark.parametrize("mode", ["daemonset", "sidecar"])
# In a Guaranteed pod the sidecar has a CPU limit too.
DEPOT = {"args": ["-XX:-UseSerialGC", "-XX:+UseG1GC", "-Xms400m", "-Xmx400m", "-Xmn32m", "Service"],
         "resources": {"limits": {"cpu": "400m", "memory": "600Mi"}}}
BYTES_OF_A_PARCEL = 32 + 16 + 16 + 80  # its node in the map, its key, itself and its content
BYTES_OF_THE_TABLE = 4 * 2**21


@pytest.fixture(scope="module")
def views(node, jvms):
    """Both exporters watch the same JVM."""
    node.add_sidecar_release("depot", "free", {"readMemory": True, "app": DEPOT})
    daemonset = node.set_daemonset()
    jvm = jvm_of_pod(node, "free", "deployment/depot")
    yield {"daemonset": View(node, daemonset, jvm), "sidecar": View(node, jvm.pod, jvm)}
    node.remove_release("depot", "free")


@both_modes
def test_it_is_read(views, mode):
    check_memory_is_read(views[mode])


def test_the_daemonset_says_that_apparmor_closes_a_privileged_pods(node, jvms, views):
    View(node, views["daemonset"].exporter, jvms.privileged).has_reason("java_threads", "apparmor_forbids")


def test_a_restricted_sidecar_says_that_yama_forbids_it(node, jvms):
    view = View(node, jvms.with_sidecar.pod, jvms.with_sidecar)
    view.has_reason("java_threads", "yama_forbids")
    view.has_reason("hsperfdata", "none")
    assert not view.series("thread_states")
    view.comes_to(0, "all_clear")
    for command in ("threads", "memory"):
        answer = view.ask(command, check=False)
        assert "Yama" in answer.stdout + answer.stderr


@both_modes
def test_a_dump_through_a_port_forward_has_the_stack_that_the_jvm_gives(views, mode):
    check_dump(views[mode])


@both_modes
def test_the_pods_own_address_gives_no_dump(node, views, mode):
    path = "/api/v1/namespaces/{namespace}/pods/{name}".format(**views[mode].exporter["metadata"])
    with pytest.raises(AssertionError, match="Forbidden.*port-forward"):
        node.kubectl("get", f"--raw={path}:{EXPORTER_PORT}/proxy/api/v1/threads")


@both_modes
def test_a_profile_without_its_rights_has_the_time_and_names_the_charts_value(views, mode):
    notes = check_profile_lacks_stacks(views[mode])
    assert "profiling.enabled" in notes and "perf_event_paranoid" in notes


@pytest.fixture(scope="module")
def parcels(views):
    views["sidecar"].jvm.order("hoard")
    return int(views["sidecar"].jvm.answer("parcels"))


def check_trace(memory, parcels):
    assert memory["heap"], memory["notes"]
    largest = memory["heap"]["holders"][0]
    assert largest["name"] == "static Service.PARCELS"
    assert largest["bytes"] == pytest.approx(parcels * BYTES_OF_A_PARCEL + BYTES_OF_THE_TABLE, rel=0.1)


def check_limits_held(view, limit):
    """Gives the figures. The peak includes the page cache, which the kernel would drop before it killed."""
    exporter = view.exporter_process()
    assert int(exporter.cgroup_file("memory.max")) == limit * MEGABYTE
    assert view.exporter_status()["restartCount"] == 0
    events = exporter.cgroup_table("memory.events")
    assert (events["max"], events["oom_kill"]) == (0, 0)
    peak, resident = int(exporter.cgroup_file("memory.peak")), int(exporter.status()["VmHWM"].split()[0])
    return f"{peak / MEGABYTE:.0f} of {limit} MiB; the server had {resident / 1024:.0f} MiB resident"


@pytest.mark.parametrize("mode, limit", [("daemonset", 256), ("sidecar", 96)])
def test_a_trace_through_a_port_forward_names_the_holder_within_the_default_limits(
        views, parcels, mode, limit, record_property):
    check_trace(json.loads(views[mode].ask("memory", "--format=json").stdout), parcels)
    record_property(f"Peak of the {mode} after a trace", check_limits_held(views[mode], limit))


def test_the_sidecars_limits_hold_a_trace_under_kubectl_exec_too(views, parcels, record_property):
    view = views["sidecar"]
    assert view.exporter_process().cgroup_file("cpu.max") == "10000 100000\n"
    check_trace(json.loads(view.execute("memory", "--format=json")), parcels)
    record_property("Peak of the sidecar after a trace under kubectl exec", check_limits_held(view, 96))
